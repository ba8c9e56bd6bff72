#include "search/steps.h"

#include "bridge/metadata.h"
#include "bridge/profiles.h"
#include "depend/copies.h"

static LLVMValueRef copy_instruction(const Stepper *s, Map *copies, LLVMValueRef original) {
    LLVMValueRef copy = build_clone(s->builder, original);
    remap_operands(copies, copy);
    map_put(s->arena, copies, original, copy);
    return copy;
}

static LLVMValueRef build_counter(const Stepper *s, LLVMValueRef phi, LLVMValueRef iteration) {
    LLVMBuilderRef b = s->builder;
    LLVMValueRef start = ir_incoming_value(phi, s->preheader);
    LLVMValueRef step = map_get(&s->search->counters, phi);
    LLVMValueRef distance =
        LLVMBuildMul(b, LLVMBuildTruncOrBitCast(b, iteration, LLVMTypeOf(step), ""), step, "");
    return type_is_pointer(LLVMTypeOf(phi))
               ? LLVMBuildGEP2(b, LLVMInt8TypeInContext(ir_context(phi)), start, &distance, 1, "")
               : LLVMBuildAdd(b, start, distance, "");
}

static LLVMValueRef build_replay(const Stepper *s, Map *copies, LLVMValueRef value,
                                 LLVMValueRef iteration) {
    if (!is_in(s->search->loop, value) || map_get(copies, value))
        return copy_of(copies, value);
    if (!LLVMIsAPHINode(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            build_replay(s, copies, LLVMGetOperand(value, i), iteration);
        return copy_instruction(s, copies, value);
    }
    LLVMValueRef copy = map_get(&s->search->counters, value) ? build_counter(s, value, iteration)
                                                             : build_echo(s, value, iteration);
    map_put(s->arena, copies, value, copy);
    return copy;
}

LLVMValueRef build_value(const Stepper *s, LLVMValueRef value, LLVMValueRef iteration) {
    return build_replay(s, &(Map){0}, value, iteration);
}

LLVMValueRef build_echo(const Stepper *s, LLVMValueRef phi, LLVMValueRef iteration) {
    LLVMValueRef one = LLVMConstInt(LLVMTypeOf(iteration), 1, false);
    return build_value(s, value_at_latch(s->search->loop, phi),
                       LLVMBuildSub(s->builder, iteration, one, ""));
}

void build_stores(const Stepper *s, LLVMValueRef iteration) {
    Map copies = {0};
    vec_each (store, s->search->stores)
        build_replay(s, &copies, store, iteration);
}

static void copy_phi(const Stepper *s, Map *copies, const Map *blocks, LLVMValueRef phi) {
    LLVMValueRef copy = LLVMBuildPhi(s->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = copy_of(copies, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = map_get(blocks, LLVMGetIncomingBlock(phi, i));
        if (from)
            ir_add_incoming(copy, value, from);
    }
    map_put(s->arena, copies, phi, copy);
}

static void add_way_into(LLVMBasicBlockRef exit, const Map *copies, LLVMBasicBlockRef original,
                         LLVMBasicBlockRef from) {
    each_ir_phi (phi, exit)
        ir_add_incoming(phi, copy_of(copies, ir_incoming_value(phi, original)), from);
}

static LLVMBasicBlockRef new_block(const Stepper *s) {
    return LLVMInsertBasicBlockInContext(ir_context(LLVMBasicBlockAsValue(s->successor)),
                                         s->successor, "weft.step");
}

/* Outside a loop LLVM no longer takes an exit to be unlikely, and would jump from step to step. */
static void make_exit_unlikely(LLVMValueRef branch, unsigned exit) {
    uint32_t weights[2] = {15, 15};
    if (LLVMGetNumSuccessors(branch) != 2 || ir_branch_weights(branch, weights) != WEIGHTS_NONE)
        return;
    weights[exit] = 1;
    ir_set_branch_weights(branch, weights);
}

/* With a `stop`, all exits lead there, and nothing is stored. */
static void copy_iteration(const Stepper *s, Map *copies, LLVMBasicBlockRef stop) {
    const Search *search = s->search;
    LLVMBasicBlockRef header = ir_loop_header(search->loop);
    Map blocks = {0};
    vec_each (block, search->blocks)
        map_put(s->arena, &blocks, block,
                block == header ? LLVMGetInsertBlock(s->builder) : new_block(s));
    LLVMBasicBlockRef next = new_block(s);
    vec_each (block, search->blocks) {
        LLVMPositionBuilderAtEnd(s->builder, map_get(&blocks, block));
        each_ir_inst (inst, block) {
            if (!s->tests_counters && map_get(&search->settled, inst))
                map_put(s->arena, copies, inst, map_get(&search->settled, inst));
            else if (LLVMIsAPHINode(inst) && block != header)
                copy_phi(s, copies, &blocks, inst);
            else if (!LLVMIsAPHINode(inst) && !(stop && LLVMIsAStoreInst(inst)))
                copy_instruction(s, copies, inst);
        }
        LLVMValueRef branch = map_get(copies, LLVMGetBasicBlockTerminator(block));
        md_attach(branch, loop_id_kind(), NULL);
        md_attach(branch, s->mark_kind, NULL);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
            LLVMBasicBlockRef own = target == header ? next : map_get(&blocks, target) ?: stop;
            if (own) {
                LLVMSetSuccessor(branch, i, own);
                continue;
            }
            add_way_into(target, copies, block, LLVMGetInsertBlock(s->builder));
            make_exit_unlikely(branch, i);
        }
    }
    LLVMPositionBuilderAtEnd(s->builder, next);
}

void build_step(const Stepper *s, Map *phis) {
    Map copies = {0};
    each_ir_phi (phi, ir_loop_header(s->search->loop))
        map_put(s->arena, &copies, phi, map_get(phis, phi));
    copy_iteration(s, &copies, NULL);
    each_ir_phi (phi, ir_loop_header(s->search->loop))
        map_put(s->arena, phis, phi, copy_of(&copies, value_at_latch(s->search->loop, phi)));
}

void build_probe(const Stepper *s, LLVMValueRef iteration, LLVMBasicBlockRef stop) {
    Map copies = {0};
    vec_each (phi, s->search->state)
        map_put(s->arena, &copies, phi, LLVMGetPoison(LLVMTypeOf(phi)));
    each_ir_phi (phi, ir_loop_header(s->search->loop))
        build_replay(s, &copies, phi, iteration);
    copy_iteration(s, &copies, stop);
}
