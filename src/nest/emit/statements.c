/* One instance of a statement as scalar IR. */
#include "nest/emit/emitter.h"

#include "bridge/metadata.h"

#include <llvm-c/DebugInfo.h>

static void attach(Emitter *e, LLVMValueRef inst, const char *kind, LLVMMetadataRef node) {
    md_attach(inst, md_kind(e->context, kind), node);
}

static LLVMMetadataRef new_scope_node(Emitter *e, LLVMMetadataRef domain) {
    LLVMMetadataRef node = md_distinct(e->context, NULL, 0);
    md_append(node, node);
    if (domain)
        md_append(node, domain);
    return node;
}

/* The guard has found each array that is written to be apart from all others. */
void declare_scopes(Emitter *e) {
    Model *model = e->model;
    unsigned count = model->arrays.count;
    LLVMMetadataRef domain = new_scope_node(e, NULL);
    LLVMMetadataRef *own = NEW_ARRAY(e->arena, LLVMMetadataRef, count);
    LLVMMetadataRef *others = NEW_ARRAY(e->arena, LLVMMetadataRef, count);
    e->scopes = NEW_ARRAY(e->arena, LLVMMetadataRef, count);
    e->other_scopes = NEW_ARRAY(e->arena, LLVMMetadataRef, count);
    vec_each (array, model->arrays) {
        if (!array->is_written || is_register(array) || array->sites.count == 0)
            continue;
        own[array_index] = new_scope_node(e, domain);
        e->scopes[array_index] = LLVMMDNodeInContext2(e->context, &own[array_index], 1);
        LLVMValueRef list = LLVMMetadataAsValue(e->context, e->scopes[array_index]);
        call_intrinsic(e, "llvm.experimental.noalias.scope.decl", NULL, 0, &list, 1);
    }
    for (unsigned i = 0; i <= count; i++) {
        unsigned found = 0;
        for (unsigned other = 0; other < count; other++)
            if (other != i && own[other])
                others[found++] = own[other];
        *(i < count ? &e->other_scopes[i] : &e->written_scopes) =
            found ? LLVMMDNodeInContext2(e->context, others, found) : NULL;
    }
}

static LLVMValueRef as_access_to(Emitter *e, const Site *site, LLVMValueRef access) {
    if (is_register(site->array))
        return access;
    LLVMSetAlignment(access, site->alignment);
    attach(e, access, "alias.scope", e->scopes[site->array->number]);
    attach(e, access, "noalias", e->other_scopes[site->array->number]);
    if (e->access_group)
        access_group_add(e->access_group, access);
    if (site->inst && LLVMInstructionGetDebugLoc(site->inst))
        LLVMInstructionSetDebugLoc(access, LLVMInstructionGetDebugLoc(site->inst));
    return access;
}

static LLVMValueRef emit_folded_address(Emitter *e, const Site *site) {
    Model *model = e->model;
    const Array *array = site->array;
    Polynomial row = minus(model, site->subscripts.items[0], array->first_kept_row);
    LLVMValueRef first =
        emit_pointer(e, minus(model, site->address, times(model, row, array->row_bytes)));
    LLVMValueRef place =
        LLVMBuildAnd(e->builder, emit_polynomial(e, row), word(e, array->kept_rows - 1), "");
    return emit_bytes_past(
        e, first, LLVMBuildMul(e->builder, place, emit_polynomial(e, array->row_bytes), ""));
}

LLVMValueRef emit_address(Emitter *e, const Site *site) {
    if (site->array->kept_rows)
        return emit_folded_address(e, site);
    if (!is_temporary(site->array))
        return emit_pointer(e, site->address);
    LLVMValueRef *storage = &e->storage[site->array->number];
    if (is_register(site->array))
        return *storage = *storage ?: new_slot(e, site->type);
    return emit_bytes_past(e, *storage, emit_polynomial(e, site->address));
}

LLVMValueRef load_site(Emitter *e, const Site *site, LLVMValueRef address, LLVMTypeRef type) {
    return as_access_to(e, site, LLVMBuildLoad2(e->builder, type, address, ""));
}

void store_site(Emitter *e, const Site *site, LLVMValueRef address, LLVMValueRef value) {
    as_access_to(e, site, LLVMBuildStore(e->builder, value, address));
}

static KeptValue *value_keeping(const Emitter *e, const Site *site) {
    vec_each (kept, e->kept)
        vec_each (member, kept.cell->sites)
            if (member == site && (!kept.cell->is_per_copy || kept.copy == e->copy))
                return &e->kept.items[kept_index];
    return NULL;
}

/* What has been computed on the way to the current block. */
typedef struct {
    Emitter *e;
    Map values;
    VEC(const Expr *) trail;
} Evaluation;

static LLVMValueRef evaluate(Evaluation *ev, const Expr *expr);

static LLVMValueRef evaluate_arm(Evaluation *ev, const Expr *expr, LLVMBasicBlockRef *end) {
    unsigned known = ev->trail.count;
    LLVMValueRef value = evaluate(ev, expr);
    while (ev->trail.count > known)
        map_put(ev->e->arena, &ev->values, vec_pop(&ev->trail), NULL);
    *end = LLVMGetInsertBlock(ev->e->builder);
    return value;
}

static LLVMValueRef evaluate_choice(Evaluation *ev, const Expr *expr) {
    Emitter *e = ev->e;
    LLVMValueRef values[2];
    LLVMBasicBlockRef ends[2], end = open_if(e, evaluate(ev, expr->operands.items[0]));
    values[0] = evaluate_arm(ev, expr->operands.items[1], &ends[0]);
    end = open_else(e, end);
    values[1] = evaluate_arm(ev, expr->operands.items[2], &ends[1]);
    close_if(e, end);
    LLVMValueRef phi = LLVMBuildPhi(e->builder, expr->type, "");
    LLVMAddIncoming(phi, values, ends, 2);
    return phi;
}

/* A copy of a load would keep metadata that was true only of its old place. */
static LLVMValueRef evaluate_operation(Evaluation *ev, const Expr *expr) {
    Emitter *e = ev->e;
    LLVMValueRef copy;
    if (LLVMIsALoadInst(expr->value)) {
        copy = LLVMBuildLoad2(e->builder, expr->type, evaluate(ev, expr->operands.items[0]), "");
        LLVMSetAlignment(copy, LLVMGetAlignment(expr->value));
        if (e->access_group)
            access_group_add(e->access_group, copy);
    } else {
        copy = LLVMInstructionClone(expr->value);
        vec_each (operand, expr->operands)
            LLVMSetOperand(copy, operand_index, evaluate(ev, operand));
        LLVMInsertIntoBuilder(e->builder, copy);
    }
    if (LLVMInstructionGetDebugLoc(expr->value))
        LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(expr->value));
    return copy;
}

static LLVMValueRef evaluate_anew(Evaluation *ev, const Expr *expr) {
    Emitter *e = ev->e;
    switch (expr->kind) {
    case EXPR_FIXED:
        return expr->value;
    case EXPR_POLYNOMIAL:
        if (type_is_pointer(expr->type))
            return emit_pointer(e, expr->polynomial);
        return LLVMBuildTrunc(e->builder, emit_polynomial(e, expr->polynomial), expr->type, "");
    case EXPR_READ: {
        const KeptValue *kept = value_keeping(e, expr->site);
        return kept ? LLVMBuildLoad2(e->builder, expr->type, kept->slot, "")
                    : load_site(e, expr->site, emit_address(e, expr->site), expr->type);
    }
    case EXPR_OPERATION:
        return evaluate_operation(ev, expr);
    case EXPR_CHOICE:
        break;
    }
    return evaluate_choice(ev, expr);
}

static LLVMValueRef evaluate(Evaluation *ev, const Expr *expr) {
    LLVMValueRef value = map_get(&ev->values, expr);
    if (value)
        return value;
    value = evaluate_anew(ev, expr);
    map_put(ev->e->arena, &ev->values, expr, value);
    vec_push(ev->e->arena, &ev->trail, expr);
    return value;
}

LLVMValueRef emit_expression(Emitter *e, const Expr *expr) {
    return evaluate(&(Evaluation){.e = e}, expr);
}

static void emit_transfer(Evaluation *ev, const Statement *statement) {
    Emitter *e = ev->e;
    const Expr *source = statement->value->operands.items[0];
    LLVMValueRef target = emit_address(e, statement->target);
    LLVMValueRef bytes = emit_polynomial(e, statement->target->bytes);
    if (source->type)
        LLVMBuildMemSet(e->builder, target, evaluate(ev, source), bytes, 1);
    else if (ir_calls(statement->value->value, "llvm.memcpy"))
        LLVMBuildMemCpy(e->builder, target, 1, emit_address(e, source->site), 1, bytes);
    else
        LLVMBuildMemMove(e->builder, target, 1, emit_address(e, source->site), 1, bytes);
}

void locate_at(Emitter *e, const Statement *statement) {
    LLVMValueRef inst = statement->target->inst ?: statement->value->value;
    LLVMMetadataRef location =
        inst && LLVMIsAInstruction(inst) ? LLVMInstructionGetDebugLoc(inst) : NULL;
    if (location)
        LLVMSetCurrentDebugLocation2(e->builder, location);
}

void emit_statement(Emitter *e, const Statement *statement) {
    Evaluation ev = {.e = e};
    const Site *target = statement->target;
    locate_at(e, statement);
    LLVMBasicBlockRef end =
        open_if(e, statement->condition ? evaluate(&ev, statement->condition) : NULL);
    if (!target->type) {
        emit_transfer(&ev, statement);
    } else {
        LLVMValueRef value = evaluate(&ev, statement->value);
        KeptValue *kept = value_keeping(e, target);
        if (kept) {
            LLVMBuildStore(e->builder, value, kept->slot);
            kept->is_written = true;
        } else {
            store_site(e, target, emit_address(e, target), value);
        }
    }
    close_if(e, end);
}
