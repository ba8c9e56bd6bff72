#include "shapes.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MATRICES = 32, MAX_SUBSCRIPT = 6000, MAX_ELEMENTS = 400000, MAX_ATTEMPTS = 200 };

typedef struct {
    i64 low, high; /* `high` is past the end, so it is empty if they are equal. */
} Span;

typedef struct {
    Form form;
    Span rows, columns;
    Span in_row[2 * MAX_SUBSCRIPT + 1]; /* Row 0 is in the middle. */
    i64 pitch;
} Matrix;

static Matrix matrices[MAX_MATRICES];
static int matrix_count, attempts;
static i64 work_allowed, work_left, common_size;
static f64 usual_size;
static bool is_valid, may_be_idle, is_idle;

static i64 smaller(i64 a, i64 b) {
    return a < b ? a : b;
}

static bool one_in(int times) {
    return between(1, times) == 1;
}

static i64 length(Span span) {
    return span.high - span.low;
}

static void include(Span *span, i64 index) {
    *span = length(*span) ? (Span){smaller(span->low, index), larger(span->high, index + 1)}
                          : (Span){index, index + 1};
}

static Span *row_span(Matrix *matrix, i64 row) {
    return &matrix->in_row[MAX_SUBSCRIPT + row];
}

void begin_trial(const Trial *trial, const Form *forms, int count, i64 work, int depth) {
    matrix_count = count;
    for (int k = 0; k < count; k++)
        matrices[k].form = forms[k];
    work_allowed = 100 + work * trial->n / 140 * trial->n / 140;
    usual_size = pow((f64)work_allowed, 1.0 / depth);
    may_be_idle = trial->n < 9;
    attempts = 0;
}

void begin_shape(void) {
    if (++attempts > MAX_ATTEMPTS)
        give_up("no sizes suit a nest");
    if (work_left < 0 && attempts > 1)
        usual_size = fmax(0.8 * usual_size, 3);
    /* Small sizes fail too, where an unsigned bound wraps; and large ones may take little work. */
    if (attempts > MAX_ATTEMPTS / 2)
        usual_size = (f64)between(3, 40);
    /* Constant sizes may need more. */
    work_left = work_allowed * (attempts > 20 ? attempts * attempts : 1);
    is_valid = is_idle = true;
    common_size = 0;
    common_size = one_in(3) ? draw_size() : 0;
    for (Matrix *matrix = matrices; matrix < matrices + matrix_count; matrix++) {
        memset(row_span(matrix, matrix->rows.low), 0, length(matrix->rows) * sizeof(Span));
        matrix->rows = matrix->columns = (Span){0};
    }
}

i64 draw_size(void) {
    if (common_size)
        return common_size;
    if (one_in(may_be_idle ? 3 : 25))
        return between(-2, 1);
    if (one_in(7))
        return between(1, 5);
    return between((i64)usual_size / 2 + 1, (i64)usual_size * (one_in(5) ? 4 : 1) + 3);
}

int may_iterate(void) {
    return --work_left >= 0 && is_valid;
}

void touch(int array, f64 row, f64 column) {
    Matrix *matrix = &matrices[array];
    f64 least = matrix->form.layout == FLAT_SIGNED ? -MAX_SUBSCRIPT : 0;
    if (row < least || column < least || row > MAX_SUBSCRIPT || column > MAX_SUBSCRIPT) {
        is_valid = false;
        return;
    }
    is_idle = false;
    include(&matrix->rows, (i64)row);
    include(&matrix->columns, (i64)column);
    include(row_span(matrix, (i64)row), (i64)column);
}

i64 draw_pitch(u32 users) {
    i64 enough = 1;
    bool may_be_short = true, may_be_negative = true;
    for (int k = 0; k < matrix_count; k++) {
        if (users >> k & 1) {
            enough = larger(enough, matrices[k].columns.high);
            may_be_short &= matrices[k].form.layout != WHOLE_ROWS;
            may_be_negative &= matrices[k].form.layout == FLAT_SIGNED;
        }
    }
    if (may_be_negative && one_in(20))
        return -between(enough - 1, enough + 1);
    if (may_be_short && one_in(10))
        return one_in(2) ? larger(enough - between(1, 3), 0) : between(0, enough);
    return enough + (one_in(2) ? 0 : between(1, 5));
}

void set_pitch(int array, i64 pitch) {
    Matrix *matrix = &matrices[array];
    matrix->pitch = pitch;
    Layout layout = matrix->form.layout;
    i64 least = layout == WHOLE_ROWS ? larger(matrix->columns.high, 1)
                : layout == FLAT     ? 0
                                     : -MAX_SUBSCRIPT;
    i64 rows = larger(matrix->rows.high, 0) - smaller(matrix->rows.low, 0);
    i64 elements = rows * larger(pitch, -pitch) * matrix->form.fields;
    is_valid &= pitch >= least && pitch <= MAX_SUBSCRIPT && elements <= MAX_ELEMENTS / 2;
}

int shape_is_valid(void) {
    return is_valid && (!is_idle || may_be_idle || attempts > 30);
}

/* The numbers in use, and the one that the array's pointer points to. */
static Span extent(Matrix *matrix) {
    Span used = {0};
    bool has_whole_rows = matrix->form.layout == WHOLE_ROWS || matrix->form.layout == ROW_POINTERS;
    for (i64 row = matrix->rows.low; row < matrix->rows.high; row++) {
        Span columns = *row_span(matrix, row);
        if (has_whole_rows)
            columns = (Span){0, larger(matrix->pitch, matrix->columns.high)};
        if (length(columns)) {
            /* The start of a row may be computed by itself. */
            used.low = smaller(used.low, row * matrix->pitch + smaller(columns.low, 0));
            used.high = larger(used.high, row * matrix->pitch + larger(columns.high, 0));
        }
    }
    return (Span){used.low * matrix->form.fields, used.high * matrix->form.fields};
}

/* Reals that use every bit, so that any change of order shows, and that seldom overflow. Signed
 * integers are small, since their sums must not overflow. */
static void refill(Element element, void *data, i64 count, bool may_stay_wild) {
    bool is_signed = element == I16 || element == I32 || element == I64;
    if (may_stay_wild && !is_signed)
        return;
    f64 scale = one_in(2) ? 0x1p-30 / 3 : 0x1p-26 / 7;
    for (i64 k = 0; k < count; k++) {
        i64 value = is_signed ? between(-8, 8) : between(-(1 << 28), 1 << 28);
        if (element == F32)
            ((f32 *)data)[k] = (f32)((f64)value * scale);
        else if (element == F64)
            ((f64 *)data)[k] = (f64)value * scale;
        else
            memcpy((char *)data + k * element_bytes[element], &value, element_bytes[element]);
    }
}

static void *point_to_rows(Matrix *matrix, char *data) {
    i64 count = matrix->rows.high;
    i64 row_bytes = matrix->pitch * matrix->form.fields * element_bytes[matrix->form.element];
    char **rows = any_values(U64, count);
    for (i64 row = 0; row < count; row++)
        rows[row] = data + row * row_bytes;
    for (i64 row = one_in(2) ? count : 1; row < count; row++) {
        i64 other = between(0, row);
        char *moved = rows[other];
        rows[other] = rows[row];
        rows[row] = moved;
    }
    if (count && one_in(5))
        rows[between(0, count - 1)] = rows[between(0, count - 1)];
    return (void *)rows;
}

static bool may_share(int one, int other) {
    Form a = matrices[one].form, b = matrices[other].form;
    return one != other && a.may_overlap && b.may_overlap && a.element == b.element &&
           a.fields == 1 && b.fields == 1;
}

void tell_if_reordered(i64 program) {
    static i64 told = -1;
    if (weft_nests_run && told != program)
        fprintf(stderr, "reordered %ld\n", told = program);
    weft_nests_run = 0;
}

void make_arrays(void **arrays) {
    Span extents[MAX_MATRICES];
    for (int k = 0; k < matrix_count; k++) {
        extents[k] = extent(&matrices[k]);
        arrays[k] = NULL;
    }
    for (int tries = one_in(4) ? 4 : 0; tries > 0; tries--) {
        int one = (int)between(0, matrix_count - 1), other = (int)between(0, matrix_count - 1);
        if (may_share(one, other) && !arrays[one] && !arrays[other])
            arrays[one] = overlapping(matrices[one].form.element, length(extents[one]),
                                      length(extents[other]), (void *)&arrays[other]);
    }
    bool may_stay_wild = one_in(10);
    for (int k = 0; k < matrix_count; k++) {
        Element element = matrices[k].form.element;
        char *data = arrays[k] ? arrays[k] : any_values(element, length(extents[k]));
        refill(element, data, length(extents[k]), may_stay_wild);
        arrays[k] = data - extents[k].low * element_bytes[element];
        if (matrices[k].form.layout == ROW_POINTERS)
            arrays[k] = point_to_rows(&matrices[k], data);
    }
}
