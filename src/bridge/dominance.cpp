#include "bridge/dominance.h"
#include "bridge/handles.hpp"

#include "llvm/Analysis/PostDominators.h"

using namespace llvm;

static DominatorTree &dominators(Analyses *analyses, LLVMBasicBlockRef block) {
    return analysisOf<DominatorTreeAnalysis>(analyses, *unwrap(block)->getParent());
}

static PostDominatorTree &postDominators(Analyses *analyses, LLVMBasicBlockRef block) {
    return analysisOf<PostDominatorTreeAnalysis>(analyses, *unwrap(block)->getParent());
}

static LLVMBasicBlockRef parentOf(const DomTreeNode *node) {
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

bool ir_is_reachable(Analyses *analyses, LLVMBasicBlockRef block) {
    return dominators(analyses, block).isReachableFromEntry(unwrap(block));
}

bool ir_dominates(Analyses *analyses, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    return dominators(analyses, above).dominates(unwrap(above), unwrap(below));
}

bool ir_inst_dominates(Analyses *analyses, LLVMValueRef above, LLVMValueRef below) {
    Instruction *first = unwrap<Instruction>(above), *second = unwrap<Instruction>(below);
    return first->getParent() == second->getParent()
               ? !second->comesBefore(first)
               : ir_dominates(analyses, wrap(first->getParent()), wrap(second->getParent()));
}

bool ir_postdominates(Analyses *analyses, LLVMBasicBlockRef below, LLVMBasicBlockRef above) {
    return postDominators(analyses, above).dominates(unwrap(below), unwrap(above));
}

LLVMBasicBlockRef ir_common_dominator(Analyses *analyses, LLVMBasicBlockRef a,
                                      LLVMBasicBlockRef b) {
    return wrap(dominators(analyses, a).findNearestCommonDominator(unwrap(a), unwrap(b)));
}

LLVMBasicBlockRef ir_immediate_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
    return parentOf(dominators(analyses, block).getNode(unwrap(block)));
}

LLVMBasicBlockRef ir_post_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
    return parentOf(postDominators(analyses, block).getNode(unwrap(block)));
}
