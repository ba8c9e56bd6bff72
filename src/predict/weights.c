#include "predict/weights.h"

#include "bridge/ir.h"
#include "bridge/profiles.h"
#include "report/report.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

/* A branch's weights add up to about this. */
enum { TOTAL_WEIGHT = 10000 };

/* From 99:1 on, LLVM turns a conditional move into a branch, which is dear if the guess is wrong.
 */
#define LEAST_CHANCE 0.02

/* Beyond this ratio weights were not guessed: a merged __builtin_expect, or a run-time check. */
enum { CERTAIN_RATIO = 1000 };

static bool has_weights(Arena *arena, const Branch *branch) {
    return ir_branch_weights(branch->terminator,
                             NEW_ARRAY(arena, uint32_t, branch->successor_count)) != WEIGHTS_NONE;
}

/* The chance of the first successor; negative if the branch is best left to LLVM. */
static double two_way_chance(const Features *row, double chance, bool is_final) {
    /* LLVM knows better: one side never returns, or calls a cold function. */
    if (row->taken.heuristic <= 1 || row->other.heuristic <= 1)
        return -1;
    /* Weights here would pass for a trip count, and a guess that is too low stops the vectorizer
     * and the unroller. LLVM's own guess misses no more often than the model's. */
    bool is_only_exit = row->loop_exits == 1 && row->taken.loops_left != row->other.loops_left;
    if ((row->is_counted || is_only_exit) && !is_final)
        return -1;
    return fmax(LEAST_CHANCE, fmin(chance, 1 - LEAST_CHANCE));
}

static unsigned first_line(LLVMBasicBlockRef block) {
    each_ir_inst (inst, block)
        if (LLVMGetDebugLocLine(inst) > 0 && !LLVMIsAPHINode(inst))
            return LLVMGetDebugLocLine(inst);
    return 0;
}

static void report_weights(const Branch *branch, const uint32_t *weights) {
    LLVMValueRef inst = branch->terminator;
    if (report_level() < 2 || LLVMGetDebugLocLine(inst) == 0)
        return;
    unsigned best = 0;
    double sum = 0;
    for (unsigned i = 0; i < branch->successor_count; i++) {
        best = weights[i] > weights[best] ? i : best;
        sum += weights[i];
    }
    double share = 0;
    for (unsigned i = 0; i < branch->successor_count; i++)
        share += LLVMGetSuccessor(inst, i) == LLVMGetSuccessor(inst, best) ? weights[i] / sum : 0;
    report_remark(block_report(LLVMGetInstructionParent(inst)), BRANCH_PREDICTED,
                  LLVMGetDebugLocLine(inst), LLVMGetDebugLocColumn(inst),
                  first_line(LLVMGetSuccessor(inst, best)), (unsigned)lround(100 * share));
}

static bool weigh_branch(Arena *arena, const Branch *branch, const Features *rows,
                         const float *chances, bool is_final) {
    if (has_weights(arena, branch))
        return false;
    uint32_t *weights = NEW_ARRAY(arena, uint32_t, branch->successor_count);
    if (branch->row_of_successor) {
        unsigned *edges = NEW_ARRAY(arena, unsigned, branch->row_count);
        for (unsigned i = 0; i < branch->successor_count; i++)
            edges[branch->row_of_successor[i]]++;
        for (unsigned i = 0; i < branch->successor_count; i++) {
            unsigned row = branch->row_of_successor[i];
            double chance = fmax(chances[row], 2 * LEAST_CHANCE / branch->row_count);
            bool is_dead_end = rows[row].taken.heuristic == 0 && rows[row].taken.trouble > 0;
            weights[i] = 1 + (is_dead_end ? 0 : lround(TOTAL_WEIGHT * chance / edges[row]));
        }
    } else {
        double chance = two_way_chance(rows, *chances, is_final);
        if (chance < 0)
            return false;
        weights[0] = lround(TOTAL_WEIGHT * chance);
        weights[1] = TOTAL_WEIGHT - weights[0];
    }
    ir_set_branch_weights(branch->terminator, weights);
    if (!is_final)
        report_weights(branch, weights);
    return true;
}

void write_weights(Arena *arena, Analyses *analyses, const Branches *all, const float *chances,
                   bool is_final) {
    unsigned seen = 0, weighed = 0;
    vec_each (branch, all->branches) {
        seen++;
        weighed += weigh_branch(arena, &branch, &all->rows.items[branch.first_row],
                                &chances[branch.first_row], is_final);
        LLVMValueRef function = branch_function(&branch);
        if (branch_index + 1 < all->branches.count &&
            branch_function(&all->branches.items[branch_index + 1]) == function)
            continue;
        if (!is_final)
            report_remark(function_report(function), BRANCHES_PREDICTED, weighed, seen);
        analyses_invalidate(analyses, function);
        seen = weighed = 0;
    }
}

void forget_guessed_weights(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    each_ir_block (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        const uint32_t *weights = plain_weights(arena, terminator);
        if (!weights)
            continue;
        bool is_certain =
            LLVMGetNumSuccessors(terminator) == 2 &&
            fmax(weights[0], weights[1]) > CERTAIN_RATIO * fmax(1, fmin(weights[0], weights[1]));
        if (!is_certain)
            ir_set_branch_weights(terminator, NULL);
    }
    analyses_invalidate(analyses, function);
}
