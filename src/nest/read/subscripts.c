/* Subscripts for the arrays that a nest writes, and which arrays the guard must find apart. */
#include "nest/read/reader.h"

#include "bridge/memory.h"
#include "depend/delinearize.h"
#include "report/words.h"

static Polynomial extreme_at_site(void *model, const Reference *reference, Polynomial a,
                                  bool greatest) {
    return extreme_of(model, a, ((const Site *)reference->owner)->facts, greatest);
}

/* The greatest power of two that a memset's or a memcpy's length is a multiple of, up to 8. */
static int64_t grain_of(const Site *site) {
    int64_t bits = site->type ? 0 : 8;
    vec_each (term, site->bytes.terms)
        bits |= term.coefficient;
    return site->type ? bits : bits & -bits;
}

static const Reference *reference_to(Model *model, const Site *site, bool is_end) {
    Reference *reference = NEW(model->arena, Reference);
    SourceLoop *loop = loop_at(site->at);
    *reference = (Reference){site->inst, .loop = loop ? loop->ir : NULL, .bytes = grain_of(site),
                             .address = site->address, .owner = site};
    if (is_end)
        reference->address =
            shifted(model, plus(model, site->address, site->bytes), -reference->bytes);
    return reference;
}

/* A site is given by its first and last parts, which must be in one row. */
static bool set_subscripts(Model *model, Site *site, PolynomialVec first, PolynomialVec last,
                           int64_t element_bytes) {
    vec_each (subscript, first) {
        Polynomial affine = as_affine(model, subscript);
        Polynomial gap = as_affine(model, minus(model, last.items[subscript_index], subscript));
        if (affine.is_unknown || gap.is_unknown ||
            (subscript_index + 1 < first.count && !is_number(gap, 0)))
            return false;
        vec_push(model->arena, &site->subscripts, affine);
        site->width = shifted(model, gap, grain_of(site) / element_bytes);
    }
    return true;
}

static bool subscript_array(Model *model, Array *array) {
    VEC(const Reference *) references = {0};
    vec_each (site, array->sites) {
        vec_push(model->arena, &references, reference_to(model, site, false));
        if (!site->type)
            vec_push(model->arena, &references, reference_to(model, site, true));
    }
    ArrayView view;
    if (!delinearize(model->nest, references.items, references.count,
                     (Extremes){extreme_at_site, model}, &view))
        return false;
    array->row_bytes = view.strides.items[0];
    Polynomial pitch = poly_numbered_symbol(model->nest, base_symbol(array) + 1);
    if (has_rows(model, array->base) && !are_equal(model, array->row_bytes, pitch))
        return false;
    vec_each (stride, view.strides)
        if (stride_index > 0 && has_rows(model, stride))
            return false;
    vec_each (fact, view.assumed)
        if (!has_rows(model, fact))
            add_fact(model, &model->assumed, fact);
    const PolynomialVec *subscripts = view.subscripts;
    vec_each (site, array->sites) {
        if (!set_subscripts(model, site, subscripts[0], subscripts[!site->type],
                            view.element_bytes))
            return false;
        subscripts += site->type ? 1 : 2;
    }
    return true;
}

static LLVMValueRef base_of(const Model *model, const Array *array) {
    return meaning_of(model, base_symbol(array))->value;
}

static bool has_ends(Model *model, const Array *array) {
    for (int greatest = 0; greatest < 2; greatest++) {
        PolynomialVec ends = ends_of_array(model, array, greatest);
        vec_each (end, ends)
            if (end.is_unknown)
                return false;
    }
    return true;
}

/* Each is a loop in the guard, or two. */
static bool has_few_row_checks(const Model *model) {
    enum { MAX_ROW_CHECKS = 32 };
    unsigned checks = 0;
    vec_each (pair, model->apart)
        checks += has_rows(model, pair.first->base) || has_rows(model, pair.second->base);
    return checks <= MAX_ROW_CHECKS;
}

bool find_subscripts(Reader *reader) {
    Model *model = reader->model;
    vec_each (array, model->arrays) {
        if (!has_ends(model, array) || (array->is_written && !subscript_array(model, array)))
            return refuse_nest(model, "the rows and columns of %s cannot be told apart",
                               words_for_access(reader->arena, array->sites.items[0]->inst));
        if (has_rows(model, array->base) && !find_used_rows(model, array))
            return refuse_nest(model, "the pointers to the rows of %s cannot be read ahead of it",
                               words_for_access(reader->arena, array->sites.items[0]->inst));
        if (has_rows(model, array->base) && array->is_written)
            vec_push(reader->arena, &model->apart, (ArrayPair){array, array});
        vec_each (other, model->arrays)
            if (other_index < array_index && (array->is_written || other->is_written) &&
                pointers_may_overlap(reader->analyses, model->nest->function, base_of(model, array),
                                     NULL, base_of(model, other), NULL))
                vec_push(reader->arena, &model->apart, (ArrayPair){other, array});
    }
    return has_few_row_checks(model) ||
           refuse_nest(model, "too many tables of rows would have to be tested for overlap");
}
