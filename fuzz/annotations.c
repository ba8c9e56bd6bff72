/* Precision annotations. The input is the string of one. */
#include "fuzz.h"
#include "precision/numbers/annotation.h"

#include <math.h>
#include <stdlib.h>

/* What the later stages take for granted. */
static void check_pattern(const Pattern *pattern, size_t length, unsigned depth) {
    const Scalar *scalar = &pattern->scalar;
    assert(depth <= MAX_PATTERN_DEPTH && pattern->position < length);
    assert(isfinite(scalar->lo) && isfinite(scalar->hi) && scalar->lo <= scalar->hi);
    assert(isfinite(scalar->error) && scalar->error >= 0);
    assert(scalar->type.width >= 0 && scalar->type.width <= 64);
    assert(abs(scalar->type.fraction) <= MAX_FRACTION);
    assert((pattern->kind == PATTERN_STRUCT) == (pattern->members.count > 0));
    vec_each (member, pattern->members)
        check_pattern(member, length, depth + 1);
}

void fuzz(Arena *arena, const Text *input) {
    const char *text = text_string(input);
    bool is_ours = is_precision_annotation(text);
    Annotation annotation;
    AnnotationError error = annotation_parse(arena, text, &annotation);
    if (error.message) {
        assert(error.position <= input->length);
        return;
    }
    /* A valid annotation must never be passed over as some other tool's. */
    assert(is_ours);
    assert(annotation.backtracking <= UNLIMITED_BACKTRACKING);
    check_pattern(annotation.pattern, input->length, 0);
}
