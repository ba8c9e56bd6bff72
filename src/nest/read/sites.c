/* The accesses of a nest, sorted into arrays by the pointer that they start from. */
#include "nest/read/reader.h"

#include "bridge/memory.h"
#include "report/words.h"

#include <stdlib.h>

static Array *array_at(Model *model, Polynomial address) {
    Polynomial base = {0};
    vec_each (term, address.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            if (!is_pointer_symbol(model, term.symbols[i]))
                continue;
            if (base.terms.count > 0 || term.degree > 1 || term.coefficient != 1)
                return NULL;
            base = polynomial_of_term(model, term);
        }
    }
    if (base.terms.count == 0)
        return NULL;
    Polynomial offset = minus(model, address, base), row = {0};
    if (has_rows(model, base))
        row = slope_in(model, offset, base.terms.items[0].symbols[0] + 1, &offset);
    if (has_rows(model, offset) || has_rows(model, row))
        return NULL;
    vec_each (array, model->arrays)
        if (are_equal(model, array->base, base))
            return array;
    Array *array = add_array(model);
    array->base = base;
    return array;
}

/* Types prove nothing here, as a store can give allocated memory a new one. */
static bool may_be_written(const Reader *reader, LLVMValueRef pointer) {
    vec_each (store, reader->stores)
        if (pointers_may_overlap(reader->analyses, reader->model->nest->function, pointer, NULL,
                                 pointer_of(store) ?: LLVMGetOperand(store, 0), NULL))
            return true;
    return false;
}

static bool is_linear(Model *model, const Site *site) {
    for (SourceLoop *loop = loop_at(site->at); loop; loop = loop->parent) {
        Polynomial stride = stride_in(model, site->address, loop);
        if (stride.is_unknown || has_counter(model, stride))
            return false;
    }
    return !site->address.is_unknown && !site->bytes.is_unknown;
}

static bool add_site(Reader *reader, LLVMValueRef inst, LLVMValueRef pointer, bool writes) {
    Model *model = reader->model;
    Site *site = NEW(reader->arena, Site);
    bool is_early = !is_inside(model, inst);
    Point at = is_early ? (Point){model->entry, model->entry->order} : point_of(reader, inst);
    *site = (Site){.inst = inst, at, at.place->facts, writes, at.place->is_conditional};
    site->address = read_integer(reader, pointer, loop_at(at));
    if (pointer_of(inst)) {
        site->type = LLVMTypeOf(writes ? LLVMGetOperand(inst, 0) : inst);
        site->bytes = number(model, bytes_of_type(model, site->type));
        site->alignment = LLVMGetAlignment(inst);
    } else {
        site->bytes = read_exactly(reader, LLVMGetOperand(inst, 2), loop_at(at), false);
    }
    if (is_linear(model, site) && commit_pending(reader, site->facts))
        site->array = array_at(model, site->address);
    reader->pending.count = 0;

    /* A look-up in a table that stays as it is counts as arithmetic. */
    if (!site->array)
        return is_early || (LLVMIsALoadInst(inst) && !may_be_written(reader, pointer)) ||
               refuse_nest(model, "the address of %s is not linear in the counters",
                           words_for_access(reader->arena, inst));
    site->array->is_written |= writes;
    vec_push(reader->arena, &site->array->sites, site);
    vec_push(reader->arena, &model->sites, site);
    if (!writes)
        map_put(reader->arena, &reader->cells, inst, site);
    return true;
}

static bool add_sites(Reader *reader, LLVMValueRef inst) {
    if (pointer_of(inst))
        return add_site(reader, inst, pointer_of(inst), LLVMIsAStoreInst(inst));
    if (errno_effect(reader->analyses, inst) != ERRNO_KEPT)
        vec_push(reader->arena, &reader->anchored, inst);
    if (!is_transfer(inst))
        return true;
    return (ir_calls(inst, "llvm.memset") ||
            add_site(reader, inst, LLVMGetOperand(inst, 1), false)) &&
           add_site(reader, inst, LLVMGetOperand(inst, 0), true);
}

static bool may_see_errno_change(const Reader *reader) {
    if (reader->anchored.count == 0)
        return false;
    vec_each (call, reader->anchored)
        if (errno_effect(reader->analyses, call) !=
            errno_effect(reader->analyses, reader->anchored.items[0]))
            return true;
    vec_each (site, reader->model->sites) {
        LLVMValueRef base = meaning_of(reader->model, base_symbol(site->array))->value;
        bool is_known_object = LLVMIsAGlobalVariable(base) || LLVMIsAAllocaInst(base);
        bool is_small = !site->type || (type_is_integer(site->type) &&
                                        bytes_of_type(reader->model, site->type) <= 4);
        if (is_small && !is_known_object)
            return true;
    }
    return false;
}

/* The first dimension of an assumed-shape array is nearly always contiguous. */
static void assume_contiguous(Model *model, const Site *site) {
    for (SourceLoop *loop = loop_at(site->at); loop && site->type; loop = loop->parent) {
        Polynomial stride = stride_in(model, site->address, loop);
        if (stride.terms.count != 1)
            continue;
        Monomial term = stride.terms.items[0];
        if (term.degree != 1 || llabs(term.coefficient) != 1 ||
            dimension_of_stride(meaning_of(model, term.symbols[0])->value) != 1)
            continue;
        Polynomial excess = minus(model, scaled(model, stride, term.coefficient), site->bytes);
        add_fact(model, &model->assumed, excess);
        add_fact(model, &model->assumed, scaled(model, excess, -1));
        vec_each (other, model->sites)
            other->address = substitute(model, other->address, term.symbols[0], site->bytes);
    }
}

/* GVN leaves the first of a loop's loads ahead of it, and passes the others round in a phi. */
static void add_early_loads(Reader *reader) {
    each_ir_phi (phi, reader->model->entry->to) {
        LLVMValueRef load = LLVMIsALoadInst(ir_incoming_value(phi, reader->before));
        if (load && resolved(reader->model, phi) == phi && !map_get(&reader->inductions, phi) &&
            !LLVMGetVolatile(load) && LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic &&
            is_stored_to(reader, load) && is_just_before_nest(reader, load, false))
            add_site(reader, load, pointer_of(load), false);
    }
}

bool read_sites(Reader *reader) {
    Model *model = reader->model;
    add_early_loads(reader);
    vec_each (place, model->places) {
        if (place->to)
            continue;
        each_ir_inst (inst, place->block)
            if (!add_sites(reader, inst))
                return false;
    }
    vec_each (site, model->sites)
        assume_contiguous(model, site);
    if (may_see_errno_change(reader))
        return refuse_nest(model, "the order in which its calls set errno may matter");
    return model->sites.count <= MAX_SITES || refuse_nest(model, "it is too large");
}
