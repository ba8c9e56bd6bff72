#include "vectorize/legality/private_arrays.h"

#include "depend/clobbers.h"
#include "plan/import.h"

bool is_private(const Plan *plan, LLVMValueRef pointer) {
    if (plan->private_allocas.count == 0)
        return false;
    ValueVec objects = objects_behind(plan->arena, pointer);
    vec_each (object, objects)
        if (!plan_owns_object(plan, object))
            return false;
    return true;
}
