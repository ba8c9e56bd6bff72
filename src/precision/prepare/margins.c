/* What is believed of a value is made true at run time.
 *
 * Analysis takes a stated range on trust for data from outside, and wherever it is `final`. It adds
 * a margin, within which the program computes as it always does. Past the margin the value
 * saturates, and formats/any_data.c proves that this is enough.
 *
 *     float i range(-10, 10) = read();     =>     i = clamp(fixed(read()), -12.5, 12.5)
 *
 * An integer is the program's own, and cannot be clamped. What is made from it saturates instead:
 * its conversion to a real, and the sums in a loop that it ends. */
#include "precision/prepare/prepare.h"
#include "precision/program/flow.h"

#define MARGIN 0.25

/* How many times its stated size a value may be let grow, so that a comparison can come true. */
enum { MAX_REACH = 16 };

/* Outward, to a number with so few bits that no format rounds it. */
static Bounds with_few_bits(Bounds range, int bits) {
    if (!is_bounded(range) || magnitude(range) == 0)
        return range;
    double low = ldexp(1, ilogb(range.lo ?: 1) - bits);
    double high = ldexp(1, ilogb(range.hi ?: 1) - bits);
    return between(floor(range.lo / low) * low, ceil(range.hi / high) * high, 0);
}

static Bounds simplified(Bounds range) {
    enum { SIGNIFICANT_BITS = 8 };
    return with_few_bits(range, SIGNIFICANT_BITS);
}

/* Most measured values are clamped, so their limits should fit in an instruction. */
static Bounds measured_range(double size) {
    enum { IMMEDIATE_BITS = 4 };
    return with_few_bits(padded(exactly(0), MEASURED_MARGIN * size), IMMEDIATE_BITS);
}

Bounds with_margin(Bounds range, bool keeps_sign) {
    Bounds wider = padded(range, MARGIN * magnitude(range));
    if (keeps_sign && range.lo >= 0)
        wider.lo = range.lo * (1 - MARGIN);
    if (keeps_sign && range.hi <= 0)
        wider.hi = range.hi * (1 - MARGIN);
    return simplified(wider);
}

static bool has_domain(const Node *node) {
    return node->op == OP_DIVIDE || node->op == OP_LOG || node->op == OP_SQRT;
}

/* A margin across zero would make a safe division, root or logarithm look undefined. */
static void find_kept_signs(Program *program) {
    bool *is_reached = NEW_ARRAY(program->arena, bool, program->flow.count);
    vec_each (node, program->nodes)
        if (has_domain(node))
            is_reached[operand(node, node->use_count - 1)->id] = true;
    flood_sources(program, is_reached);
    vec_each (node, program->flow)
        node->keeps_sign = is_reached[node->id];
}

static bool is_in_domain(const Node *node) {
    Bounds seen = node->uses[node->use_count - 1].seen;
    return node->op == OP_DIVIDE ? least_magnitude(seen) > 0
                                 : seen.lo > 0 || (node->op == OP_SQRT && seen.lo == 0);
}

bool may_leave_domain(const Program *program) {
    vec_each (node, program->nodes)
        if (has_domain(node) && node->is_wanted && !is_in_domain(node))
            return true;
    return false;
}

/* In log(4 + x), margins may still add up to more than there is room for. Such an operand saturates
 * half way to zero from where it is least on data as stated. */
void hold_domains(Program *program) {
    vec_each (node, program->nodes) {
        if (!has_domain(node) || !is_in_domain(node))
            continue;
        Use *use = &node->uses[node->use_count - 1];
        double least = least_magnitude(use->seen) / 2;
        use->is_held = !is_empty(use->seen);
        use->domain =
            use->seen.lo >= 0 ? (Bounds){least, INFINITY, 0} : (Bounds){-INFINITY, -least, 0};
    }
}

void hold_implied_divisors(Program *program) {
    vec_each (node, program->nodes) {
        Use *use = has_domain(node) ? &node->uses[node->use_count - 1] : NULL;
        if (use && use->is_implied && use->seen.lo > 0 && !is_empty(use->seen)) {
            use->is_held = true;
            use->domain = (Bounds){use->seen.lo * 15 / 16, INFINITY, 0};
        }
    }
}

typedef struct {
    Bounds *thresholds; /* by node: the constants that it is compared with, here or later */
    Worklist list;
} Thresholds;

static void add_thresholds(Thresholds *all, Node *node, Bounds more) {
    if (covers(all->thresholds[node->id], more))
        return;
    all->thresholds[node->id] = hull(all->thresholds[node->id], more);
    worklist_add(&all->list, node);
}

static Bounds *find_thresholds(Program *program) {
    Thresholds all = {NEW_ARRAY(program->arena, Bounds, program->flow.count),
                      worklist_new(program)};
    vec_each (node, program->flow)
        all.thresholds[node->id] = NO_VALUES;
    vec_each (node, program->nodes)
        for (unsigned i = 0; node->op == OP_COMPARE && !node->tests_nan && i < 2; i++)
            if (operand(node, i)->op == OP_CONSTANT && isfinite(operand(node, i)->number))
                add_thresholds(&all, operand(node, 1 - i), exactly(operand(node, i)->number));
    for (Node *node; (node = worklist_next(&all.list));) {
        Bounds own = all.thresholds[node->id];
        if (node->op == OP_ABS)
            own = hull(own, negated(own));
        for (unsigned i = 0; (is_move(node) || node->op == OP_ABS) && i < node->sources.count; i++)
            add_thresholds(&all, node->sources.items[i], own);
    }
    return all.thresholds;
}

/* Saturation must leave a value on the same side of each constant that it is compared with. */
static Bounds tolerated_range(const Scalar *stated, Bounds thresholds, bool keeps_sign) {
    double size = magnitude(stated_range(stated));
    Bounds reach = overlap(thresholds, padded(exactly(0), MAX_REACH * size));
    Bounds range =
        stated->is_measured ? measured_range(size) : with_margin(stated_range(stated), keeps_sign);
    return is_empty(reach) ? range : simplified(hull(range, padded(reach, size / 64)));
}

/* What goes nowhere but to an annotated variable is within its range too. That gives a quotient a
 * format though its divisor may be zero, and keeps `reading * 0.001f` in one word. */
static void state_source(const Node *user, Node *value, double scale) {
    bool gains = needs_kernel(value->op) || value->op == OP_MULTIPLY ||
                 value->op == OP_FROM_INTEGER ||
                 (value->op == OP_COPY && LLVMIsACastInst(value->ir));
    if (!gains || value->users.count != 1 || value->block != user->block || value->stated.has_range)
        return;
    Bounds range = product(stated_range(&user->stated), exactly(scale));
    value->stated = (Scalar){.has_range = true,
                             .is_final = user->stated.is_final,
                             .is_measured = user->stated.is_measured,
                             .lo = range.lo,
                             .hi = range.hi};
    value->has_borrowed_range = true;
    value->tolerated = product(user->tolerated, exactly(scale));
    if (value->op == OP_COPY)
        state_source(value, operand(value, 0), 1);
    for (unsigned i = 0; value->op == OP_MULTIPLY && i < 2; i++) {
        const Node *factor = operand(value, i);
        if (factor->op == OP_CONSTANT && isnormal(factor->number))
            state_source(value, operand(value, 1 - i), 1 / factor->number);
    }
}

static void doubt(Worklist *list, Node *node) {
    if (!node->is_doubted)
        worklist_add(list, node);
    node->is_doubted = true;
}

static void doubt_counters(Worklist *list, const Node *condition) {
    vec_each (user, condition->users)
        if (user->op == OP_BRANCH && is_exit_test(user->block))
            vec_each (phi, user->block->loop->header->phis)
                if (!phi->is_real)
                    doubt(list, phi);
}

static bool is_in_doubted_loop(const Node *node) {
    for (; node; node = caller_of(node))
        for (const Loop *loop = node->block->loop; loop->parent; loop = loop->parent)
            vec_each (phi, loop->header->phis)
                if (phi->is_doubted)
                    return true;
    return false;
}

static void find_doubts(Program *program) {
    Worklist list = worklist_new(program);
    vec_each (node, program->nodes)
        if (node->op == OP_TO_INTEGER || (!node->is_real && node->stated.has_range))
            doubt(&list, node);
    for (Node *node; (node = worklist_next(&list));) {
        doubt_counters(&list, node);
        for (unsigned i = 0; !node->is_real && i < node->readers.count; i++)
            doubt(&list, node->readers.items[i]);
    }
    vec_each (node, program->nodes)
        if (is_sum(node) && node->cycle)
            node->is_doubted = is_in_doubted_loop(node);
}

void find_margins(Program *program) {
    find_kept_signs(program);
    const Bounds *thresholds = find_thresholds(program);
    vec_each (node, program->nodes) {
        /* All accesses to one variable must agree, or each load would clamp again. */
        const Node *whole = is_access(node) && storage_of(node) ? storage_of(node)->contents : node;
        if (node->is_real && node->stated.has_range)
            node->tolerated =
                tolerated_range(&node->stated, thresholds[whole->id], whole->keeps_sign);
        for (unsigned i = 0; i < node->final_fields.count; i++) {
            CopiedField *field = &node->final_fields.items[i];
            whole = field->cell->storage->contents;
            field->tolerated =
                tolerated_range(&field->stated, thresholds[whole->id], whole->keeps_sign);
        }
    }
    vec_each (node, program->nodes) {
        bool assigns = node->op == OP_PIN || (node->op == OP_STORE && node->opcode < STORE_SUM);
        if (assigns && node->is_real && node->stated.has_range)
            state_source(node, operand(node, node->op == OP_STORE), 1);
    }
    find_doubts(program);
}
