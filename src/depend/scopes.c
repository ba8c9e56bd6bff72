#include "depend/scopes.h"

#include "bridge/metadata.h"

/* A declaration stands where the call began. LLVM may have lost it, or made copies of it. */
static bool is_declared_ahead(const Nest *nest, LLVMMetadataRef scope) {
    LLVMContextRef context = ir_context(nest->function);
    bool is_declared = false;
    each_ir_use (use, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &scope, 1))) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(LLVMGetUser(use));
        if (!block || LLVMGetBasicBlockParent(block) != nest->function)
            continue;
        if (is_declared || root_around(nest, ir_loop_of_block(nest->analyses, block)) ||
            !ir_dominates(nest->analyses, block, ir_loop_header(first_root(nest))))
            return false;
        is_declared = true;
    }
    return is_declared;
}

static bool holds_throughout(Nest *nest, LLVMMetadataRef scope) {
    bool *holds = map_get(&nest->scopes, scope);
    if (!holds) {
        map_put(nest->arena, &nest->scopes, scope, holds = NEW(nest->arena, bool));
        *holds = is_declared_ahead(nest, scope);
    }
    return *holds;
}

static LLVMMetadataRef list_of(LLVMValueRef access, const char *kind) {
    return md_attached(access, md_kind(ir_context(access), kind));
}

static LLVMMetadataRef domain_of(LLVMMetadataRef scope) {
    return md_operand(scope, 1);
}

/* The access may go through any of its scopes in one domain, so the other must avoid them all. */
static bool is_avoided_by(Nest *nest, LLVMValueRef access, LLVMValueRef other) {
    LLVMMetadataRef own = list_of(access, "alias.scope");
    LLVMMetadataRef avoided = own ? list_of(other, "noalias") : NULL;
    for (unsigned i = 0; avoided && i < md_count(own); i++) {
        bool avoids_all = true;
        for (unsigned j = 0; avoids_all && j < md_count(own); j++) {
            LLVMMetadataRef scope = md_operand(own, j);
            avoids_all = domain_of(scope) != domain_of(md_operand(own, i)) ||
                         (md_has_operand(avoided, scope) && holds_throughout(nest, scope));
        }
        if (avoids_all)
            return true;
    }
    return false;
}

bool are_apart_by_scopes(Nest *nest, LLVMValueRef first, LLVMValueRef second) {
    return is_avoided_by(nest, first, second) || is_avoided_by(nest, second, first);
}

void drop_alias_scopes(LLVMValueRef access) {
    md_attach(access, md_kind(ir_context(access), "alias.scope"), NULL);
    md_attach(access, md_kind(ir_context(access), "noalias"), NULL);
}
