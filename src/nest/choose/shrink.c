/* An array that nothing outside the nest can see shrinks to the rows that are in use at once.
 *
 *     for (i...) {                                    for (i...) {
 *         for (j...) t[i][j] = ...;              =>       for (j...) t[i % 2][j] = ...;
 *         for (j...) ... t[i - 1][j], t[i][j];            for (j...) ... t[(i - 1) % 2][j], t[i %
 * 2][j]; }                                               }
 *
 * If each access is a fixed number of iterations from its row, then no two rows that share a place
 * are live in one iteration. The rest of the array is never touched. With one dimension and one
 * element in use, it is a register. */
#include "nest/choose/chooser.h"

#include "bridge/memory.h"

enum { MAX_ROWS = 16, MAX_USES = 200 };

/* Whether control can get from a block to the nest without passing `barrier`. */
static bool leads_to_nest(const Model *model, LLVMBasicBlockRef from, LLVMBasicBlockRef barrier) {
    VEC(LLVMBasicBlockRef) blocks = {0};
    Map seen = {0};
    vec_push(model->arena, &blocks, from);
    vec_each (block, blocks) {
        if (block == model->entry->to)
            return true;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; block != barrier && i < LLVMGetNumSuccessors(branch); i++) {
            if (!map_get(&seen, LLVMGetSuccessor(branch, i)))
                vec_push(model->arena, &blocks, LLVMGetSuccessor(branch, i));
            map_put(model->arena, &seen, LLVMGetSuccessor(branch, i), block);
        }
    }
    return false;
}

static bool has_setjmp(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) &&
                LLVMGetCallSiteEnumAttribute(inst, LLVMAttributeFunctionIndex,
                                             ir_attribute_kind("returns_twice")))
                return true;
    return false;
}

/* Each run of the nest must have new memory, or it could read what the last one left. */
static bool is_allocation(const Model *model, LLVMValueRef value) {
    const char *callee =
        LLVMIsACallInst(value) ? ir_library_function(model->nest->analyses, value) : NULL;
    return (LLVMIsAAllocaInst(value) || (callee && is_one_of(callee, "malloc _Znam _Znwm"))) &&
           !leads_to_nest(model, model->exit->to, LLVMGetInstructionParent(value)) &&
           !has_setjmp(model->nest->function);
}

static bool is_site_of(const Array *array, LLVMValueRef inst) {
    vec_each (site, array->sites)
        if (site->inst == inst)
            return true;
    return false;
}

static bool is_blind_use(const Model *model, LLVMValueRef user) {
    const char *callee =
        LLVMIsACallInst(user) ? ir_library_function(model->nest->analyses, user) : NULL;
    return LLVMIsAICmpInst(user) || ir_calls(user, "llvm.lifetime") ||
           (callee && is_one_of(callee, "free _ZdaPv* _ZdlPv*"));
}

static bool is_private(const Model *model, const Array *array) {
    ValueVec pointers = {0};
    Map seen = {0};
    vec_push(model->arena, &pointers, meaning_of(model, base_symbol(array))->value);
    if (has_rows(model, array->base) || !is_allocation(model, pointers.items[0]))
        return false;
    vec_each (pointer, pointers) {
        each_ir_use (use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            bool derives = LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user);
            bool is_stored = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer;
            if (pointers.count > MAX_USES || is_stored ||
                (!derives && !is_site_of(array, user) && !is_blind_use(model, user)))
                return false;
            if (derives && !map_get(&seen, user))
                vec_push(model->arena, &pointers, user);
            map_put(model->arena, &seen, user, user);
        }
    }
    return true;
}

/* How many iterations of the outermost loop a row is in use for; or 0. */
static int64_t lifetime_of_rows(Chooser *c, const Array *array, bool *is_innermost) {
    Schedule schedule = c->choice.schedule;
    int64_t least = INT64_MAX, most = INT64_MIN, lag;
    const Piece *first = NULL;
    each_piece (piece, schedule, whole_of(schedule)) {
        vec_each (site, piece->statement->sites) {
            if (site->array != array)
                continue;
            first = first ?: piece;
            if (shared_levels(schedule, first - schedule.items, piece - schedule.items) == 0 ||
                piece->kernel || piece->levels[0].kind != LEVEL_WHOLE || !site->type ||
                site->type != array->sites.items[0]->type || !is_number(site->width, 1) ||
                !poly_is_constant(
                    minus(c->model, piece->levels[0].value, site->subscripts.items[0]), &lag))
                return 0;
            *is_innermost |= piece->depth == 1;
            least = lag < least ? lag : least;
            most = lag > most ? lag : most;
        }
    }
    return first ? most - least + 1 : 0;
}

static void make_register(Model *model, Array *array) {
    unsigned kept = 0;
    vec_each (pair, model->apart)
        if (pair.first != array && pair.second != array)
            model->apart.items[kept++] = pair;
    model->apart.count = kept;
    array->temporary_type = array->sites.items[0]->type;
    list_sites(model);
    subscript_temporary(model, array);
    vec_each (site, array->sites)
        site->address = (Polynomial){0};
}

/* The rows that stay are between two that a store of the source does reach, so they are there. */
static bool fold_rows(Model *model, Array *array, int64_t rows) {
    vec_each (site, array->sites) {
        SourceLoop *outermost = loop_at_depth(loop_at(site->at), 0);
        Polynomial row = site->subscripts.items[0];
        if (!site->writes || site->is_conditional || site->at.place->is_restricted || !outermost ||
            !is_number(stride_in(model, row, outermost), 1))
            continue;
        Polynomial first =
            substitute(model, row, outermost->symbol, shifted(model, outermost->first, 1));
        Polynomial spare =
            shifted(model, minus(model, outermost->last, outermost->first), -rows - 1);
        if (has_counter(model, first) || !assume_where(model, spare, (Facts){0}))
            return false;
        array->kept_rows = rows;
        array->first_kept_row = first;
        return true;
    }
    return false;
}

void shrink_arrays(Chooser *c) {
    Model *model = c->model;
    vec_each (array, model->arrays) {
        if (is_temporary(array) || !array->is_written || !is_private(model, array))
            continue;
        bool is_innermost = false, is_flat = array->sites.items[0]->subscripts.count == 1;
        int64_t lifetime = lifetime_of_rows(c, array, &is_innermost), rows = 1;
        while (rows < lifetime && rows <= MAX_ROWS)
            rows *= 2;
        LLVMValueRef access = array->sites.items[0]->inst;
        if (is_flat && lifetime == 1)
            make_register(model, array);
        else if (is_flat || is_innermost || lifetime == 0 || rows > MAX_ROWS ||
                 !fold_rows(model, array, rows))
            continue;
        note_change(c, (Change){CHANGE_SHRUNK, model->loops.items[0], .count = is_flat ? 0 : rows,
                                .access = access});
    }
}
