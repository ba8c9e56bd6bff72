#include "predict/survey.h"

#include "bridge/alias.h"
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/profiles.h"
#include "support/text.h"

#include <math.h>

BlockFacts *block_facts(const Survey *survey, LLVMBasicBlockRef block) {
    return map_get(&survey->facts, block);
}

BlockFacts *successor_facts(const Survey *survey, const BlockFacts *from, unsigned index) {
    return block_facts(survey, LLVMGetSuccessor(from->terminator, index));
}

bool lies_in_loop(const BlockFacts *block, const LoopFacts *loop) {
    return ir_loop_contains(loop->loop, block->block);
}

bool heads_loop(const BlockFacts *block) {
    return block->loop && block->loop->header == block;
}

void note_unknown(Survey *survey, const char *feature, const char *value) {
    const char *entry = arena_format(survey->arena, "%s %s", feature, value);
    vec_each (known, survey->unknown)
        if (string_equals(known, entry))
            return;
    vec_push(survey->arena, &survey->unknown, entry);
}

unsigned limited_use_count(LLVMValueRef value) {
    if (LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value))
        return 0;
    unsigned count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && count < SEARCH_LIMIT;
         use = LLVMGetNextUse(use))
        count++;
    return count;
}

LLVMValueRef without_offsets(LLVMValueRef address) {
    for (unsigned steps = 0; steps < SEARCH_LIMIT; steps++) {
        if (!LLVMIsAGetElementPtrInst(address) && !LLVMIsAConstantExpr(address))
            break;
        address = LLVMGetOperand(address, 0);
    }
    return address;
}

Place *memory_place(Survey *survey, LLVMValueRef access) {
    bool is_store = LLVMIsAStoreInst(access);
    if (!is_store && !LLVMIsALoadInst(access))
        return NULL;
    LLVMValueRef address = LLVMGetOperand(access, is_store);
    const void *key = ir_type_tag(access);
    if (!key || LLVMIsAConstant(address) || LLVMIsAAllocaInst(address))
        key = address;
    else if (LLVMIsAGlobalVariable(without_offsets(address)))
        key = without_offsets(address);

    Place *place = map_get(&survey->places, key);
    if (!place)
        map_put(survey->arena, &survey->places, key, place = NEW(survey->arena, Place));
    if (place->function != survey->function) {
        place->function = survey->function;
        place->local_stores.count = 0;
    }
    return place;
}

static bool stores_constant(LLVMValueRef inst) {
    return LLVMIsAStoreInst(inst) && LLVMIsAConstant(LLVMGetOperand(inst, 0));
}

Survey survey_module(Arena *arena, LLVMModuleRef module, Analyses *analyses) {
    Survey survey = {.arena = arena, .analyses = analyses};
    each_function (function, module) {
        each_ir_block (block, function) {
            each_ir_inst (inst, block) {
                if (LLVMIsAReturnInst(inst))
                    map_put(arena, &survey.returns, function, inst);
                Place *place = memory_place(&survey, inst);
                if (!place)
                    continue;
                *(LLVMIsALoadInst(inst) ? &place->loads : &place->stores) += 1;
                place->constant_stores += stores_constant(inst);
                if (LLVMIsAStoreInst(inst) && place->stored.count < SEARCH_LIMIT)
                    vec_push(arena, &place->stored, LLVMGetOperand(inst, 0));
            }
        }
    }
    return survey;
}

static bool is_arithmetic(LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (LLVMIsAIntrinsicInst(inst))
        return LLVMGetTypeKind(LLVMTypeOf(inst)) != LLVMVoidTypeKind;
    return LLVMIsABinaryOperator(inst) && opcode != LLVMAdd && opcode != LLVMSub;
}

static bool is_string(LLVMValueRef value) {
    LLVMValueRef contents = LLVMIsAGlobalVariable(value) ? LLVMGetInitializer(value) : NULL;
    return contents && LLVMIsAConstantDataArray(contents) && LLVMIsGlobalConstant(value) &&
           LLVMIsConstantString(contents);
}

static void tally_block(Survey *survey, BlockFacts *facts) {
    Tally *tally = &facts->own;
    tally->loops = heads_loop(facts);
    each_ir_inst (inst, facts->block) {
        CallKind kind = call_kind(survey->arena, &survey->callees, inst);
        bool is_note = is_call_site(inst) && kind == CALL_NONE && !is_arithmetic(inst);
        tally->size += !is_note && !LLVMIsAPHINode(inst);
        tally->loads += LLVMIsALoadInst(inst) != NULL;
        tally->flags += stores_constant(inst);
        tally->arithmetic += is_arithmetic(inst);
        if (LLVMIsAStoreInst(inst)) {
            tally->stores++;
            Place *place = memory_place(survey, inst);
            vec_push(survey->arena, &place->local_stores, inst);
        }
        if (kind == CALL_NONE)
            continue;
        tally->calls++;
        if (kind > facts->callee) {
            facts->callee = kind;
            facts->call = inst;
        }
        for (unsigned i = 0; i < LLVMGetNumArgOperands(inst); i++)
            tally->strings += is_string(LLVMGetOperand(inst, i));
    }
}

static void add_tally(Tally *sum, Tally part) {
    sum->size += part.size;
    sum->loads += part.loads;
    sum->stores += part.stores;
    sum->flags += part.flags;
    sum->arithmetic += part.arithmetic;
    sum->calls += part.calls;
    sum->loops += part.loops;
    sum->strings += part.strings;
}

static void order_blocks(Survey *survey) {
    typedef struct {
        BlockFacts *facts;
        unsigned next;
    } Visit;
    VEC(Visit) path = {0};
    VEC(BlockFacts *) postorder = {0};
    BlockFacts *entry = block_facts(survey, LLVMGetEntryBasicBlock(survey->function));
    vec_push(survey->arena, &path, (Visit){entry, 0});
    while (path.count > 0) {
        Visit *visit = &vec_last(path);
        if (visit->next == LLVMGetNumSuccessors(visit->facts->terminator)) {
            vec_push(survey->arena, &postorder, vec_pop(&path).facts);
            continue;
        }
        BlockFacts *successor = successor_facts(survey, visit->facts, visit->next++);
        if (successor->entries++ == 0)
            vec_push(survey->arena, &path, (Visit){successor, 0});
    }
    survey->blocks.count = 0;
    vec_each_reversed (facts, postorder) {
        vec_push(survey->arena, &survey->blocks, facts);
        facts->rank = survey->blocks.count;
    }
}

/* A loop's header comes before its other blocks, and after the header of the loop around it. */
static LoopFacts *loop_facts(Survey *survey, BlockFacts *block) {
    IrLoop *loop = ir_loop_of_block(survey->analyses, block->block);
    if (!loop)
        return NULL;
    if (ir_loop_header(loop) != block->block)
        return block_facts(survey, ir_loop_header(loop))->loop;
    IrLoop *outer = ir_loop_parent(loop);
    LoopFacts *parent = outer ? block_facts(survey, ir_loop_header(outer))->loop : NULL;
    LoopFacts *facts = NEW(survey->arena, LoopFacts);
    *facts = (LoopFacts){loop, parent, block, .depth = parent ? parent->depth + 1 : 1};
    return facts;
}

Outlook outlook_along(const BlockFacts *from, const BlockFacts *to) {
    Outlook outlook = to->rank > from->rank ? to->outlook : (Outlook){0};
    if (from->loop && !lies_in_loop(to, from->loop))
        outlook.leaving = 1;
    else if (to->loop != from->loop)
        outlook.leaving = 0;
    return outlook;
}

static void look_ahead(Survey *survey, BlockFacts *facts) {
    unsigned count = LLVMGetNumSuccessors(facts->terminator);
    Outlook sum = {.shortest = count ? INFINITY : 0};
    for (unsigned i = 0; i < count; i++) {
        Outlook next = outlook_along(facts, successor_facts(survey, facts, i));
        double chance = ir_edge_probability(survey->analyses, facts->terminator, i);
        sum.shortest = fmin(sum.shortest, next.shortest);
        sum.usual += chance * next.usual;
        sum.calls += chance * next.calls;
        sum.trouble += chance * next.trouble;
        sum.upkeep += chance * next.upkeep;
        sum.leaving += chance * next.leaving;
    }
    sum.shortest += facts->own.size;
    sum.usual += facts->own.size;
    sum.calls += facts->own.calls;
    if (facts->callee >= CALL_PRINT)
        sum.trouble = 1;
    else if (facts->callee >= CALL_TRANSFER)
        sum.upkeep = 1;
    facts->outlook = sum;
}

void survey_function(Survey *survey, LLVMValueRef function) {
    survey->function = function;
    unsigned position = 0;
    each_ir_block (block, function) {
        BlockFacts *facts = NEW(survey->arena, BlockFacts);
        *facts = (BlockFacts){block, LLVMGetBasicBlockTerminator(block), .position = position++};
        map_put(survey->arena, &survey->facts, block, facts);
    }
    order_blocks(survey);

    vec_each (facts, survey->blocks) {
        LLVMBasicBlockRef dominator = ir_immediate_dominator(survey->analyses, facts->block);
        facts->dominator = dominator ? block_facts(survey, dominator) : NULL;
        facts->loop = loop_facts(survey, facts);
        facts->depth = dominator && !heads_loop(facts) ? facts->dominator->depth + 1 : 0;
        tally_block(survey, facts);
    }
    vec_each_reversed (facts, survey->blocks) {
        look_ahead(survey, facts);
        add_tally(&facts->dominated, facts->own);
        if (facts->dominator)
            add_tally(&facts->dominator->dominated, facts->dominated);
        LoopFacts *loop = facts->loop;
        if (loop)
            add_tally(&loop->tally, facts->own);
        if (loop && loop->header == facts && loop->parent)
            add_tally(&loop->parent->tally, loop->tally);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(facts->terminator); i++) {
            BlockFacts *next = successor_facts(survey, facts, i);
            next->forward_entries += next->rank > facts->rank;
            if (loop)
                loop->exits += !lies_in_loop(next, loop);
        }
    }
}
