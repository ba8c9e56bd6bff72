/* Plain tiles, where `#pragma block_loop` asks for them. Unasked, the vectorizer's transposes in
 * registers do better.
 *
 *     for (i...)                               for (I...) for (J...)
 *         for (j...) b[j][i] = a[i][j];   =>       for (i in I) for (j in J) b[j][i] = a[i][j];
 */
#include "nest/choose/chooser.h"

#include "formats/loop_properties.h"

enum { SIDE = 32 };

static int64_t size_asked(const Level *level) {
    return level->loop ? loop_id_number(level->loop->id, LOOP_BLOCK, -1) : -1;
}

/* As in `for (i = top; ...)` inside `for (top = 0; top < n; top += 64)`. */
static bool starts_at_tile(const Chooser *c, const SourceLoop *loop) {
    Model *model = c->model;
    vec_each (term, loop->first.terms) {
        const Meaning *meaning = term.degree == 1 ? meaning_of(model, term.symbols[0]) : NULL;
        if (meaning && meaning->kind == SYMBOL_COUNTER && term.coefficient >= LEAST_TRIPS)
            return true;
        LLVMValueRef phi = meaning && meaning->value ? LLVMIsAPHINode(meaning->value) : NULL;
        IrLoop *around = phi ? innermost_around(model->nest, phi) : NULL;
        if (!around || ir_loop_header(around) != LLVMGetInstructionParent(phi))
            continue;
        Evolution *evolution = evolution_of(model->nest->analyses, model->nest->function);
        if (induction_of(scev_of(evolution, phi), around).constant_step >= LEAST_TRIPS)
            return true;
    }
    return false;
}

bool is_tiled_by_user(const Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span)
        for (unsigned depth = 0; depth < piece->depth; depth++)
            if (size_asked(&piece->levels[depth]) > 0 ||
                (piece->levels[depth].loop && starts_at_tile(c, piece->levels[depth].loop)))
                return true;
    return false;
}

/* How many loops from this one inward have the pragma, and hold all the pieces. */
static unsigned count_asked(Schedule pieces, unsigned depth) {
    unsigned end = depth, shared = shared_levels(pieces, 0, pieces.count - 1);
    while (end < shared && size_asked(&pieces.items[0].levels[end]) >= 0 &&
           size_asked(&pieces.items[0].levels[end]) != 1)
        end++;
    return end - depth;
}

static int wants_tiles(Chooser *c, Schedule pieces, unsigned depth) {
    (void)c;
    return pieces.items[0].depth > depth + 1 && count_asked(pieces, depth) > 0 ? WISH_TO_BE_ALONE
                                                                               : 0;
}

static bool tile(Chooser *c, Target loop) {
    Model *model = c->model;
    Schedule pieces = copy_of_span(model, c->choice.schedule, loop.span);
    Change change = {CHANGE_TILED, .needs = {0}};
    const Piece *first = pieces.items;
    unsigned count = count_asked(pieces, loop.depth);
    if (count == 0 ||
        loop.depth + height_of(pieces, whole_of(pieces), loop.depth) + count > MAX_LEVELS)
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned own = loop.depth + 2 * i;
        int64_t asked = size_asked(&first->levels[own]);
        change.count = asked > 0 ? asked : size_or_forced(c, SIDE);
        Band *band = new_band(model, first->levels[own].band->source);
        Band *within = new_band(model, band->source);
        within->is_tiled = true;
        each_piece (piece, pieces, whole_of(pieces)) {
            piece->levels[own].band = within;
            insert_level(piece, loop.depth + i,
                         (Level){band, NULL, piece->levels[own].value, LEVEL_TILE, change.count});
        }
    }
    return propose(c, loop, pieces, change);
}

bool tile_for_cache(Chooser *c, Target loop) {
    if (!is_plain_loop(c, loop) || level_of(c, loop).band->is_tiled)
        return false;
    bool has_wish = false;
    each_piece (piece, c->choice.schedule, loop.span)
        has_wish |= wants_tiles(c, (Schedule){piece, 1, 1}, loop.depth) != 0;
    return has_wish && (tile(c, loop) || distribute_for(c, loop, wants_tiles, tile));
}
