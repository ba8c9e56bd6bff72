/*     x = u[flow < 0 ? i + 1 : i - 1]     =>     if (flow < 0) x = u[i + 1] else x = u[i - 1]
 *
 * The first is a gather with no known bounds, and the second two masked loads. LLVM makes the first
 * even of `c ? a[i] : b[i]`, and merges what is left of the scalar loop again later. */
#include "vectorize/steady/choices.h"

#include "bridge/rewrite.h"
#include "support/map.h"

enum { MAX_CONDITIONS = 2 /* for one address */, MAX_LOADS = 16, MAX_BLOCKS = 32 };

typedef struct {
    LLVMValueRef condition; /* null if the value is no choice */
    LLVMValueRef arms[2];   /* if it holds, and if not */
} Choice;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    Map choices; /* a value to its Choice, from before any block was split */
    Map parts;   /* the other values that lie between a choice and an address */
} Finder;

typedef struct {
    LLVMValueRef load;
    ValueVec conditions;
} Chosen;
typedef VEC(Chosen) ChosenVec;

static Choice choice_of_join(const Finder *f, LLVMValueRef phi) {
    LLVMBasicBlockRef join = LLVMGetInstructionParent(phi);
    LLVMBasicBlockRef fork = ir_immediate_dominator(f->analyses, join);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    if (LLVMCountIncoming(phi) != 2 || join == ir_loop_header(f->loop) ||
        !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return (Choice){0};
    Choice choice = {.condition = LLVMGetCondition(branch)};
    for (unsigned i = 0; i < 2; i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i), arm = from == fork ? join : from;
        bool is_direct = from == fork || only_way_into(f->analyses, from) == fork;
        unsigned side = LLVMGetSuccessor(branch, 0) != arm;
        if (!is_direct || choice.arms[side])
            return (Choice){0};
        choice.arms[side] = LLVMGetIncomingValue(phi, i);
    }
    return choice;
}

static Choice choice_of(const Finder *f, LLVMValueRef inst) {
    if (LLVMIsAPHINode(inst))
        return choice_of_join(f, inst);
    LLVMValueRef first = LLVMGetNumOperands(inst) > 0 ? LLVMGetOperand(inst, 0) : NULL;
    if (!first || !type_is_bool(LLVMTypeOf(first)))
        return (Choice){0};
    if (LLVMIsASelectInst(inst))
        return (Choice){first, {LLVMGetOperand(inst, 1), LLVMGetOperand(inst, 2)}};
    if (!LLVMIsASExtInst(inst) && !LLVMIsAZExtInst(inst))
        return (Choice){0};
    LLVMTypeRef type = LLVMTypeOf(inst);
    return (Choice){first,
                    {LLVMIsASExtInst(inst) ? LLVMConstAllOnes(type) : LLVMConstInt(type, 1, 0),
                     LLVMConstNull(type)}};
}

/* Whether nothing but counters and choices moves a value. Gathers the conditions of the choices. */
static bool is_steady_but_for(Finder *f, LLVMValueRef value, ValueVec *conditions,
                              unsigned *budget) {
    if (!is_in(f->loop, value))
        return true;
    if (!spend(budget))
        return false;
    Choice choice = choice_of(f, value);
    if (choice.condition) {
        Choice *kept = NEW(f->arena, Choice);
        *kept = choice;
        map_put(f->arena, &f->choices, value, kept);
        vec_push_once(f->arena, conditions, choice.condition);
        return is_in(f->loop, choice.condition) &&
               is_steady_but_for(f, choice.arms[0], conditions, budget) &&
               is_steady_but_for(f, choice.arms[1], conditions, budget);
    }
    if (LLVMIsAPHINode(value)) {
        Evolution *evolution = evolution_of(f->analyses, ir_function_of(value));
        return induction_of(scev_of(evolution, value), f->loop).step;
    }
    bool is_arithmetic =
        LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value);
    for (int i = 0; is_arithmetic && i < LLVMGetNumOperands(value); i++)
        if (!is_steady_but_for(f, LLVMGetOperand(value, i), conditions, budget))
            return false;
    map_put(f->arena, &f->parts, value, value);
    return is_arithmetic;
}

/* A condition that only an arm computes cannot be tested at the load, and one that is a load may
 * itself be split. */
static bool can_test(const Finder *f, Chosen chosen) {
    vec_each (condition, chosen.conditions)
        if (LLVMIsALoadInst(condition) ||
            !ir_dominates(f->analyses, LLVMGetInstructionParent(condition),
                          LLVMGetInstructionParent(chosen.load)))
            return false;
    return chosen.conditions.count > 0 && chosen.conditions.count <= MAX_CONDITIONS;
}

static ChosenVec find_chosen(Finder *f) {
    ChosenVec found = {0};
    if (ir_loop_block_count(f->loop) > MAX_BLOCKS)
        return found;
    each_loop_block (block, f->loop) {
        each_ir_inst (inst, block) {
            Chosen chosen = {.load = inst};
            if (LLVMIsALoadInst(inst) && !LLVMGetVolatile(inst) &&
                is_steady_but_for(f, pointer_of(inst), &chosen.conditions,
                                  &(unsigned){EXPRESSION_BUDGET}) &&
                can_test(f, chosen))
                vec_push(f->arena, &found, chosen);
        }
    }
    return found.count <= MAX_LOADS ? found : (ChosenVec){0};
}

bool has_chosen_address(Arena *arena, Analyses *analyses, IrLoop *loop) {
    return find_chosen(&(Finder){arena, analyses, loop, .choices = {0}}).count > 0;
}

/* The outcomes that are known on the way to one copy of a load. */
typedef struct {
    LLVMBuilderRef builder;
    LLVMValueRef conditions[MAX_CONDITIONS];
    unsigned sides[MAX_CONDITIONS], count;
} Path;

/* The condition of the first choice on the way down that the path has not settled; or null. */
static LLVMValueRef settle(const Finder *f, const Path *path, LLVMValueRef *value) {
    for (const Choice *choice; (choice = map_get(&f->choices, *value));) {
        unsigned known = 0;
        while (known < path->count && path->conditions[known] != choice->condition)
            known++;
        if (known == path->count)
            return choice->condition;
        *value = choice->arms[path->sides[known]];
    }
    return NULL;
}

static LLVMValueRef open_condition(const Finder *f, const Path *path, LLVMValueRef value) {
    LLVMValueRef condition = settle(f, path, &value);
    for (int i = 0; !condition && map_get(&f->parts, value) && i < LLVMGetNumOperands(value); i++)
        condition = open_condition(f, path, LLVMGetOperand(value, i));
    return condition;
}

static LLVMValueRef build_settled(const Finder *f, const Path *path, LLVMValueRef value) {
    settle(f, path, &value);
    if (!map_get(&f->parts, value))
        return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, build_settled(f, path, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(path->builder, copy);
    return copy;
}

static void split(const Finder *f, Path path, LLVMValueRef load) {
    LLVMValueRef condition = open_condition(f, &path, pointer_of(load));
    LLVMPositionBuilderBefore(path.builder, load);
    if (!condition) {
        LLVMSetOperand(load, 0, build_settled(f, &path, pointer_of(load)));
        return;
    }
    LLVMValueRef copies[2];
    ir_fork_instruction(load, condition, copies);
    path.conditions[path.count++] = condition;
    for (unsigned side = 0; side < 2; side++) {
        path.sides[path.count - 1] = side;
        split(f, path, copies[side]);
    }
}

void split_chosen_loads(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMValueRef function = ir_loop_function(loop);
    Finder f = {arena, analyses, loop, .choices = {0}};
    ChosenVec all = find_chosen(&f);
    Path path = {.builder = LLVMCreateBuilderInContext(ir_context(function))};
    vec_each (chosen, all)
        split(&f, path, chosen.load);
    LLVMDisposeBuilder(path.builder);
    ir_erase_dead_code(analyses, function);
}
