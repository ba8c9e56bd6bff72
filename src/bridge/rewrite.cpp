#include "bridge/rewrite.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <numeric>

using namespace llvm;

static BasicBlock *isolate(Analyses *analyses, Loop *loop) {
    Function &function = *loop->getHeader()->getParent();
    auto &dominators = analysisOf<DominatorTreeAnalysis>(analyses, function);
    auto &loops = analysisOf<LoopAnalysis>(analyses, function);
    if (!loop->getLoopPreheader())
        InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
    formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, false);
    formLCSSARecursively(*loop, dominators, &loops,
                         &analysisOf<ScalarEvolutionAnalysis>(analyses, function));
    return loop->getLoopPreheader();
}

LLVMBasicBlockRef ir_loop_isolate(Analyses *analyses, IrLoop *loop) {
    return wrap(isolate(analyses, unwrap(loop)));
}

IrLoop *ir_loop_version(Analyses *analyses, IrLoop *loop, LLVMValueRef condition) {
    Loop *original = unwrap(loop);
    Function &function = *original->getHeader()->getParent();
    auto &dominators = analysisOf<DominatorTreeAnalysis>(analyses, function);
    auto &loops = analysisOf<LoopAnalysis>(analyses, function);
    BasicBlock *test = original->getLoopPreheader();
    BasicBlock *preheader = SplitBlock(test, test->getTerminator(), &dominators, &loops);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    Loop *copy = cloneLoopWithPreheader(preheader, test, original, copies, ".copy", &loops,
                                        &dominators, blocks);
    remapInstructionsInBlocks(blocks, copies);
    ReplaceInstWithInst(
        test->getTerminator(),
        BranchInst::Create(cast<BasicBlock>(copies[preheader]), preheader, unwrap(condition)));
    SmallVector<Loop::Edge> exits;
    original->getExitEdges(exits);
    for (auto [from, to] : exits) {
        for (PHINode &phi : to->phis()) {
            analysisOf<ScalarEvolutionAnalysis>(analyses, function)
                .forgetLcssaPhiWithNewPredecessor(original, &phi);
            Value *value = phi.getIncomingValueForBlock(from), *copied = copies.lookup(value);
            phi.addIncoming(copied ? copied : value, cast<BasicBlock>(copies[from]));
        }
    }
    dominators.recalculate(function);
    return wrap(copy);
}

void ir_run_only_if(LLVMValueRef inst, LLVMValueRef condition) {
    auto *moved = unwrap<Instruction>(inst);
    Instruction *end = SplitBlockAndInsertIfThen(unwrap(condition), moved->getIterator(), false);
    moved->moveBefore(end->getIterator());
}

template <typename Pass> static void run(Pass pass, Analyses *analyses, Function &function) {
    unwrap(analyses)->invalidate(function, pass.run(function, *unwrap(analyses)));
}

void ir_remove_unreachable_blocks(Analyses *analyses, LLVMValueRef function) {
    analyses_invalidate(analyses, function);
    EliminateUnreachableBlocks(*unwrap<Function>(function), nullptr, /*KeepOneInputPHIs=*/true);
}

void ir_tidy_function(Analyses *analyses, LLVMValueRef function) {
    run(SROAPass(SROAOptions::PreserveCFG), analyses, *unwrap<Function>(function));
    run(EarlyCSEPass(), analyses, *unwrap<Function>(function));
}

void ir_erase_dead_code(Analyses *analyses, LLVMValueRef function) {
    analyses_invalidate(analyses, function);
    run(ADCEPass(), analyses, *unwrap<Function>(function));
}

void ir_fork_instruction(LLVMValueRef inst, LLVMValueRef condition, LLVMValueRef copies[2]) {
    Instruction *original = unwrap<Instruction>(inst), *ends[2];
    SplitBlockAndInsertIfThenElse(unwrap(condition), original->getIterator(), &ends[0], &ends[1]);
    for (unsigned side = 0; side < 2; side++) {
        Instruction *copy = original->clone();
        copy->insertBefore(ends[side]->getIterator());
        copies[side] = wrap(copy);
    }
    if (!original->use_empty()) {
        PHINode *join = PHINode::Create(original->getType(), 2, "", original->getIterator());
        for (unsigned side = 0; side < 2; side++)
            join->addIncoming(unwrap(copies[side]), ends[side]->getParent());
        original->replaceAllUsesWith(join);
    }
    original->eraseFromParent();
}

void ir_drop_promises(LLVMValueRef inst) {
    unwrap<Instruction>(inst)->dropPoisonGeneratingAnnotations();
    unwrap<Instruction>(inst)->dropUBImplyingAttrsAndMetadata();
}

void ir_phi_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block) {
    unwrap<PHINode>(phi)->setIncomingBlock(index, unwrap(block));
}

double ir_successor_probability(LLVMValueRef terminator, unsigned successor) {
    SmallVector<uint32_t> weights;
    if (!extractBranchWeights(*unwrap<Instruction>(terminator), weights))
        return -1;
    double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    return total > 0 ? weights[successor] / total : -1;
}
