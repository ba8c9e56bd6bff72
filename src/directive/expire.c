/* What a directive vouches for is about the loop as it was written. Unrolling puts the start of one
 * iteration after the end of another, in one body: a dependence that was lexically forward may then
 * run backward, and no smaller safelen says what still holds. So the assertions go after any pass
 * that regroups iterations. Peeling and cloning keep consecutive iterations consecutive. */
#include "bridge/ir.h"
#include "bridge/loops.h"
#include "bridge/metadata.h"
#include "directive/directive.h"
#include "formats/loop_properties.h"
#include "support/map.h"
#include "support/vec.h"

bool regroups_iterations(const char *pass, size_t length) {
    static const char *const passes[] = {"LoopUnrollPass",      "LoopUnrollAndJamPass",
                                         "LoopVectorizePass",   "LoopFlattenPass",
                                         "LoopInterchangePass", "LoopFusePass"};
    for (unsigned i = 0; i < COUNT_OF(passes); i++)
        if (strlen(passes[i]) == length && memcmp(passes[i], pass, length) == 0)
            return true;
    return false;
}

void expire_directives(LLVMValueRef function) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    unsigned kind = loop_id_kind();
    Arena *arena = arena_new();
    Map expired = {0}; /* a loop's latches must go on sharing one ID */
    each_ir_block (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        LLVMMetadataRef id = md_attached(terminator, kind);
        if (!loop_id_property(id, LOOP_SAFELEN) && !loop_id_property(id, LOOP_IVDEP))
            continue;
        if (!map_get(&expired, id))
            map_put(
                arena, &expired, id,
                loop_id_without(context, loop_id_without(context, id, LOOP_SAFELEN), LOOP_IVDEP));
        md_attach(terminator, kind, map_get(&expired, id));
    }
    arena_free(arena);
}
