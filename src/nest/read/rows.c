/* Arrays of pointers to rows, as `double **a` and `vector<vector<double>>` are.
 *
 *     a[i][j]     =>     rows + i * pitch + 8 * j
 *
 * `rows` and `pitch` are symbols with no value, so that such an array looks like any other. The
 * code loads the row's pointer from its table, and the guard compares the rows with each other. */
#include "nest/read/reader.h"

#include <stdlib.h>

static const Polynomial UNKNOWN = {.is_unknown = true};

static Polynomial rows_symbol(Model *model, LLVMValueRef load, Polynomial table,
                              int64_t entry_bytes) {
    enum { TYPICAL_PITCH = 1 << 20 };
    vec_each (known, model->meanings)
        if (known.kind == SYMBOL_ROWS && known.divisor == entry_bytes &&
            are_equal(model, known.dividend, table))
            return poly_numbered_symbol(model->nest, known_index);
    Polynomial rows =
        add_symbol(model, (Meaning){SYMBOL_ROWS, .value = load, table, entry_bytes}, 1);
    add_symbol(model, (Meaning){.kind = SYMBOL_PITCH}, TYPICAL_PITCH);
    return rows;
}

Polynomial row_loaded_from(Reader *reader, LLVMValueRef load, Polynomial entry) {
    Model *model = reader->model;
    int64_t entry_bytes = 0;
    vec_each (term, entry.terms)
        if (has_counter(model, polynomial_of_term(model, term)))
            entry_bytes = entry_bytes || term.degree > 1 ? -1 : llabs(term.coefficient);
    if (entry_bytes <= 0 || has_rows(model, entry) || is_stored_to(reader, load))
        return UNKNOWN;
    Polynomial row = {0}, part;
    vec_each (term, entry.terms)
        if (divide_exactly(model, polynomial_of_term(model, term), entry_bytes, &part))
            row = plus(model, row, part);
    Polynomial rows =
        rows_symbol(model, load, minus(model, entry, scaled(model, row, entry_bytes)), entry_bytes);
    vec_push(reader->arena, &reader->merged_loads, load);
    Polynomial pitch = poly_numbered_symbol(model->nest, rows.terms.items[0].symbols[0] + 1);
    return plus(model, rows, times(model, pitch, row));
}

/* Has the guard ensure that some iteration does use this row. */
static bool assume_row_is_used(Model *model, const Site *site, Polynomial row, Polynomial end) {
    Polynomial gap = as_affine(model, minus(model, row, end));
    Facts facts = with_fact(model, with_fact(model, site->facts, gap), scaled(model, gap, -1));
    bool is_exact = !gap.is_unknown && !site->is_conditional;
    for (SourceLoop *loop = loop_at(site->at); loop; loop = loop->parent)
        facts = eliminate(model, facts, loop, &is_exact);
    vec_each (fact, facts)
        is_exact = is_exact && assume_where(model, fact, (Facts){0});
    return is_exact;
}

/* The guard reads the table from its first used entry to its last, so none between may be unused.
 */
bool find_used_rows(Model *model, Array *array) {
    unsigned pitch = base_symbol(array) + 1;
    Polynomial first[2], ends[2];
    vec_each (site, array->sites) {
        Polynomial column, row = slope_in(model, site->address, pitch, &column);
        for (int greatest = 0; greatest < 2; greatest++) {
            Polynomial end = ends[greatest] = extreme_of(model, row, site->facts, greatest);
            if (!assume_row_is_used(model, site, row, end))
                return false;
            keep_least(model, &array->row_ends[greatest], scaled(model, end, greatest ? -1 : 1));
        }
        if (site_index == 0)
            memcpy(first, ends, sizeof ends);
        else if (!assume_where(model, shifted(model, minus(model, first[1], ends[0]), 1),
                               (Facts){0}) ||
                 !assume_where(model, shifted(model, minus(model, ends[1], first[0]), 1),
                               (Facts){0}))
            return false;
    }
    return true;
}
