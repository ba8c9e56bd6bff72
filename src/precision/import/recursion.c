/* Each level of a recursion is a copy of the function with its constant arguments put in. That
 * folds the test for the last level, and makes constants of the next level's arguments:
 *
 *     fft(x, 4)  calls  fft(x, 2) twice, which calls  fft(x, 1) twice, which calls nothing
 *
 * Each call is then cloned from its level like any other, and equal clones are merged afterwards.
 */
#include "precision/import/recursion.h"

#include "bridge/modules.h"
#include "precision/program/flow.h"

#include <llvm-c/Transforms/PassBuilder.h>

/* Of one recursion, and of all that are tried. */
enum { MAX_LEVELS = 24, MAX_ALL_LEVELS = 256, MAX_INSTRUCTIONS = 200000 };

typedef struct Level {
    LLVMValueRef original, function;
    IrValueVec constants; /* by parameter; null where it varies */
    double
        size; /* in instructions, with all that it calls of itself; infinite until that is known */
} Level;

static bool calls(const Recursions *recursions, LLVMValueRef instruction, LLVMValueRef function) {
    LLVMValueRef callee = *callee_name(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && (callee == function || map_get(recursions->original_of, callee) == function);
}

static bool is_recursive(const Recursions *recursions, LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (instruction, block)
            if (calls(recursions, instruction, function))
                return true;
    return false;
}

static LLVMValueRef specialized(Program *program, LLVMValueRef original, IrValueVec constants) {
    LLVMValueRef function = ir_clone_function(original);
    vec_each (constant, constants)
        if (constant)
            LLVMReplaceAllUsesWith(LLVMGetParam(function, constant_index), constant);
    unsigned optnone = ir_attribute_kind("optnone");
    LLVMAttributeRef is_unoptimized =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone);
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone);
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(
        LLVMRunPassesOnFunction(function, "sccp,simplifycfg,mergereturn,lcssa", NULL, settings));
    LLVMDisposePassBuilderOptions(settings);
    if (is_unoptimized)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, is_unoptimized);
    analyses_invalidate(program->analyses, function);
    return function;
}

static Level *known_level(const Recursions *recursions, LLVMValueRef original,
                          IrValueVec constants) {
    vec_each (level, recursions->levels) {
        bool is_same = level->original == original;
        vec_each (constant, constants)
            is_same = is_same && level->constants.items[constant_index] == constant;
        if (is_same)
            return level;
    }
    return NULL;
}

static Level *find_level(Recursions *recursions, LLVMValueRef original, IrValueVec constants,
                         unsigned most) {
    Program *program = recursions->program;
    Level *level = known_level(recursions, original, constants);
    if (level || recursions->levels.count >= most)
        return level;
    level = NEW(program->arena, Level);
    *level = (Level){original, specialized(program, original, constants), constants, INFINITY};
    vec_push(program->arena, &recursions->levels, level);
    double size = can_analyze(program, level->function) ? 0 : INFINITY;
    each_ir_block (block, level->function) {
        each_ir_inst (call, block) {
            size++;
            if (!calls(recursions, call, original) || size > MAX_INSTRUCTIONS)
                continue;
            IrValueVec next = {0};
            for (unsigned i = 0; i < constants.count && i < LLVMGetNumArgOperands(call); i++)
                vec_push(program->arena, &next, LLVMIsAConstantInt(LLVMGetOperand(call, i)));
            const Level *inner =
                next.count == constants.count ? find_level(recursions, original, next, most) : NULL;
            size += inner ? inner->size : INFINITY;
        }
    }
    level->size = size;
    return level;
}

LLVMValueRef level_for_call(Recursions *recursions, const Node *call, LLVMValueRef callee) {
    IrValueVec constants = {0};
    bool has_constant = false;
    for (unsigned i = 0; i < call->use_count; i++) {
        const Node *argument = stripped_of_copies(operand(call, i));
        bool is_constant =
            argument->op == OP_CONSTANT && argument->ir && LLVMIsAConstantInt(argument->ir);
        vec_push(recursions->program->arena, &constants, is_constant ? argument->ir : NULL);
        has_constant |= is_constant;
    }
    if (!has_constant || constants.count != LLVMCountParams(callee) ||
        !is_recursive(recursions, callee))
        return NULL;
    unsigned most = recursions->levels.count + MAX_LEVELS;
    const Level *level =
        find_level(recursions, callee, constants, most < MAX_ALL_LEVELS ? most : MAX_ALL_LEVELS);
    return level && level->size <= MAX_INSTRUCTIONS ? level->function : NULL;
}

void erase_levels(Recursions *recursions) {
    vec_each (level, recursions->levels)
        erase_function(recursions->program, level->function);
}
