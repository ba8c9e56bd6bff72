/* What intervals cannot see: that a part is no larger than the whole.
 *
 *     x[i] - max(x)                  is at most 0
 *     sum of exp(x[i] - max(x))      is at least 1
 *     e[i] / sum(e)                  is at most 1, if no e is negative
 *     x[i] / sqrt(sum(x * x) / n)    is at most sqrt(n)
 *
 * The values that feed a divisor remember the symbols that they were made of. So these hold through
 * calls and memory, and only where the maximum or the sum really took in that element. */
#include "precision/ranges/analysis.h"

enum { MAX_DEFINITIONS = 1 << 18, MAX_VISITS = 4096 };

typedef struct {
    Op op;
    struct {
        Symbol symbol;
        double lo, hi;
    } parts[2];
    double least; /* what implied_least has found, or -1 */
} Definition;

typedef struct {
    Analysis *analysis;
    unsigned visits;
    Map is_shifted; /* the x of each exp(x - maximum) */
    Symbol maximum;
    Arena *arena;
} Query;

static const void *key_of(Symbol symbol) {
    return (const void *)(uintptr_t)symbol; // NOLINT(performance-no-int-to-ptr)
}

static Definition *definition_of(Query *query, Symbol symbol) {
    if (!symbol || ++query->visits > MAX_VISITS)
        return NULL;
    return map_get(&query->analysis->definition_of_symbol, key_of(symbol));
}

void note_definition(Analysis *analysis, Op op, const Value *result, const Value *a,
                     const Value *b) {
    Map *all = &analysis->definition_of_symbol;
    bool is_known = op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_DIVIDE ||
                    op == OP_MAX || op == OP_ABS || op == OP_SQRT || op == OP_EXP;
    if (!is_known || result->symbol == a->symbol || result->symbol == b->symbol ||
        all->count >= MAX_DEFINITIONS)
        return;
    Definition *definition = NEW(analysis->pool.arena, Definition);
    const Definition *earlier = map_get(all, key_of(result->symbol));
    *definition = (Definition){
        op, {{a->symbol, a->bounds.lo, a->bounds.hi}, {b->symbol, b->bounds.lo, b->bounds.hi}}, -1};
    /* An operand's range may owe something to a branch. */
    for (unsigned i = 0; earlier && i < 2; i++) {
        definition->parts[i].lo = lesser(definition->parts[i].lo, earlier->parts[i].lo);
        definition->parts[i].hi = greater(definition->parts[i].hi, earlier->parts[i].hi);
    }
    map_put(analysis->pool.arena, all, key_of(result->symbol), definition);
}

static bool adds_no_negative(const Definition *sum) {
    return sum->op == OP_ADD && sum->parts[0].lo >= 0 && sum->parts[1].lo >= 0;
}

/* For a positive constant times `*scaled`, that constant; otherwise zero. */
static double scale_of(const Definition *definition, Symbol *scaled) {
    bool divides = definition->op == OP_DIVIDE;
    for (unsigned i = divides; (divides || definition->op == OP_MULTIPLY) && i < 2; i++) {
        double constant = definition->parts[i].lo;
        *scaled = definition->parts[1 - i].symbol;
        if (constant == definition->parts[i].hi && constant > 0)
            return divides ? 1 / constant : constant;
    }
    return 0;
}

static bool is_at_least(Query *query, Symbol maximum, const Value *x) {
    const Definition *definition = definition_of(query, maximum);
    if (maximum == x->symbol)
        return true;
    for (unsigned i = 0; definition && definition->op == OP_MAX && i < 2; i++)
        if (definition->parts[i].lo >= x->bounds.hi ||
            is_at_least(query, definition->parts[i].symbol, x))
            return true;
    return false;
}

/* A number c for which |part|^power <= c * whole, where the power is 1 or 2; or infinity. */
static double share_of(Query *query, const Value *part, unsigned power, Symbol whole) {
    if (power == 1 && whole == part->symbol && part->bounds.lo >= 0)
        return 1;
    const Definition *definition = definition_of(query, whole);
    if (!definition)
        return INFINITY;
    Symbol first = definition->parts[0].symbol, second = definition->parts[1].symbol, scaled;
    if (definition->op == (power == 1 ? OP_ABS : OP_MULTIPLY) && first == part->symbol &&
        second == part->symbol)
        return 1;
    if (definition->op == OP_SQRT && power == 1)
        return sqrt(share_of(query, part, 2, first));
    if (adds_no_negative(definition) || definition->op == OP_MAX) {
        double share = share_of(query, part, power, second);
        return share < INFINITY ? share : share_of(query, part, power, first);
    }
    double scale = scale_of(definition, &scaled);
    return scale > 0 ? share_of(query, part, power, scaled) / scale : INFINITY;
}

static double most_of_product(Query *query, const Value *part, const Value *factor) {
    const Definition *inverse = definition_of(query, factor->symbol);
    if (!inverse || inverse->op != OP_DIVIDE)
        return INFINITY;
    double top = greater(-inverse->parts[0].lo, inverse->parts[0].hi);
    return top > 0 ? top * share_of(query, part, 1, inverse->parts[1].symbol) : INFINITY;
}

Bounds implied_range(Analysis *analysis, Op op, const Value *a, const Value *b) {
    Query query = {.analysis = analysis};
    Bounds range = ALL_VALUES;
    if (analysis->definition_of_symbol.count == 0)
        return range;
    if (op == OP_SUBTRACT && is_at_least(&query, b->symbol, a))
        range.hi = 0;
    if (op == OP_DIVIDE || op == OP_MULTIPLY) {
        range.hi = op == OP_DIVIDE
                       ? share_of(&query, a, 1, b->symbol)
                       : lesser(most_of_product(&query, a, b), most_of_product(&query, b, a));
        bool is_positive = op == OP_DIVIDE && range.hi < INFINITY && a->bounds.lo >= 0;
        range.lo = is_positive ? 0 : -range.hi;
    }
    analysis->steps += query.visits / 8;
    return range;
}

static void gather_shifted(Query *query, Symbol sum) {
    const Definition *definition = definition_of(query, sum);
    Symbol scaled;
    if (definition && adds_no_negative(definition)) {
        gather_shifted(query, definition->parts[1].symbol);
        gather_shifted(query, definition->parts[0].symbol);
    }
    if (!definition || definition->op != OP_EXP)
        return;
    definition = definition_of(query, definition->parts[0].symbol);
    if (definition && scale_of(definition, &scaled) > 0)
        definition = definition_of(query, scaled);
    if (!definition || definition->op != OP_SUBTRACT)
        return;
    query->maximum = query->maximum ?: definition->parts[1].symbol;
    if (definition->parts[1].symbol == query->maximum)
        map_put(query->arena, &query->is_shifted, key_of(definition->parts[0].symbol), query);
}

/* Whether the maximum must equal one of the values that it was taken from. */
static bool is_among_shifted(Query *query, Symbol maximum) {
    if (map_get(&query->is_shifted, key_of(maximum)))
        return true;
    const Definition *definition = definition_of(query, maximum);
    if (!definition || definition->op != OP_MAX)
        return false;
    bool first_wins = definition->parts[0].lo >= definition->parts[1].hi;
    bool second_wins = !first_wins && definition->parts[1].lo >= definition->parts[0].hi;
    return (second_wins || is_among_shifted(query, definition->parts[0].symbol)) &&
           (first_wins || is_among_shifted(query, definition->parts[1].symbol));
}

double implied_least(Analysis *analysis, const Value *sum) {
    Query query = {.analysis = analysis};
    Definition *definition = definition_of(&query, sum->symbol);
    if (!definition || !adds_no_negative(definition))
        return 0;
    if (definition->least < 0) {
        query.arena = arena_new();
        gather_shifted(&query, sum->symbol);
        definition->least = query.maximum && is_among_shifted(&query, query.maximum);
        analysis->steps += query.visits / 8;
        arena_free(query.arena);
    }
    return definition->least;
}
