/* Find the values that need more than accuracy relative to their range.
 *
 * A format is good to 30 bits of its largest value, and to none of a small one. That does no harm
 * in a sum, but a divisor, a root, a sign test or a small step depends on what is small. Each such
 * use names the least magnitude m that matters to it: its operand should be within
 * max(|value|, m) / 2^18 of the truth. That is handed back through what computes the operand, and
 * becomes a count of fraction bits. Where m is zero no count will do, and the value stays floating
 * point. */
#include "options/options.h"
#include "precision/formats/formats.h"
#include "precision/formats/grain.h"
#include "precision/places/places.h"

#include <float.h>

/* Powers of two by which m stands off from the number that it is taken from. */
enum {
    THRESHOLD_SCALE = 4, /* from a constant that is compared with, unless that ends a loop */
    STEP_SCALE = -4,     /* from the largest step that is added to state */
    ROOT_SCALE = -20,    /* from the largest operand of a root or an angle */
};

/* How far back a need is handed. */
typedef enum {
    REACH_ALL,
    REACH_DIFFERENCES, /* which only keep their products whole */
    REACH_CYCLE,       /* along state, and not to what is added to it */
    REACH_TERMS,       /* of a running sum, whose factors are never all at their largest */
    REACH_COUNT,
} Reach;

typedef struct {
    double least;
    Reach reach;
    Purpose purpose;
    const Node *cause; /* null if there is no need */
} Need;

typedef struct {
    Need needs[REACH_COUNT];
    unsigned visits;
    bool is_walked, has_product;
} Vertex;

typedef struct {
    Program *program;
    const Grain *grains;
    Vertex *vertices;
    Worklist list;
    NodeVec exports;                /* calls that hand a real to code that is not followed */
    int wanted_bits, required_bits; /* that are good at the least magnitude */
} Demander;

static int at_most(int a, int b) {
    return a < b ? a : b;
}

static Demand demand_for(const Demander *demander, const Node *node, Need need) {
    Demand demand = {need.cause, need.purpose, NO_FORMAT_WILL_DO, NO_FORMAT_WILL_DO};
    if (need.least == 0)
        return demand;
    double grid = node->is_real ? demander->grains[node->id].grid : 0;
    int exact = grid > 0 ? -ilogb(lesser(grid, 0x1p100)) : NO_FORMAT_WILL_DO;
    int place = ilogb(lesser(need.least, 0x1p100));
    /* Wide state makes its products wide too, which is not worth it for a few bits. */
    int bits = need.reach == REACH_CYCLE ? demander->required_bits : demander->wanted_bits;
    /* A function's result has the range of all its calls, and a wide copy costs next to nothing. */
    if (need.purpose == FOR_MEASURE && node->op == OP_COPY)
        bits = FLT_MANT_DIG;
    demand.wanted = at_most(bits - place, exact);
    demand.required = at_most(demander->required_bits - place, exact);
    return demand;
}

/* The products in a difference keep their low words, so that its sign is right though all of them
 * are small. Returns whether there are any. */
static bool keep_products_whole(Demander *demander, Node *node, Need need, unsigned depth) {
    enum { MAX_DEPTH = 64 };
    Vertex *vertex = &demander->vertices[node->id];
    /* Whoever asks for short words does not want them widened on a mere suspicion. */
    if (options()->precision_bits < 32)
        return false;
    if (vertex->is_walked || depth > MAX_DEPTH || !node->is_real || is_access(node))
        return vertex->has_product || (vertex->is_walked && node->op == OP_PHI && node->cycle);
    vertex->is_walked = true;
    bool is_linear = is_sum(node) || is_move(node) || node->op == OP_NEGATE || node->op == OP_ABS;
    bool has_product = node->op == OP_MULTIPLY && operand(node, 0)->op != OP_CONSTANT &&
                       operand(node, 1)->op != OP_CONSTANT;
    for (unsigned i = 0; is_linear && i < node->sources.count; i++)
        has_product |= keep_products_whole(demander, node->sources.items[i], need, depth + 1);
    vertex->has_product = has_product;
    if (has_product) {
        need.least = ldexp(magnitude(range_of(node)), ROOT_SCALE);
        Demand demand = demand_for(demander, node, need);
        demand.required = -MAX_FRACTION;
        raise_demand(&node->demand, demand);
    }
    return has_product;
}

/* How near to zero such a difference has come in a profile is a matter of chance. */
static bool stops_need(const Demander *demander, const Node *node, Need need) {
    const Grain *grain = &demander->grains[node->id];
    return need.reach == REACH_DIFFERENCES && node->is_real && grain->is_difference &&
           grain->grid == 0 && least_magnitude(range_of(node)) == 0;
}

/* A value needs no more than to be good wherever it is not zero. */
static Need need_of(const Demander *demander, const Node *node, Need need) {
    const Grain *grain = &demander->grains[node->id];
    if (need.reach != REACH_CYCLE && node->is_real)
        need.least = greater(need.least, grain->least);
    if (stops_need(demander, node, need))
        need.least = greater(need.least, magnitude(range_of(node)));
    return need;
}

static void require(Demander *demander, Node *node, Need need) {
    if (node->op == OP_CONSTANT || is_empty(range_of(node)))
        return;
    if (stops_need(demander, node, need)) {
        keep_products_whole(demander, node, need, 0);
        return;
    }
    need = need_of(demander, node, need);
    Need *known = &demander->vertices[node->id].needs[need.reach];
    if (known->cause && !(need.least < known->least / 2))
        return;
    *known = need;
    raise_demand(&node->demand, demand_for(demander, node, need));
    worklist_add(&demander->list, node);
}

/* Of an operand that has a format of its own. */
static void require_operand(Demander *demander, Node *user, unsigned index, Need need,
                            double least) {
    enum { MAX_VISITS = 3 };
    Use *use = &user->uses[index];
    need.least = need.reach == REACH_CYCLE ? least : greater(least, least_magnitude(use->seen));
    if (!use->node->is_real || use->node->op == OP_CONSTANT || is_empty(use->seen))
        return;
    /* A factor with no bound was never measured, so it is in code that did not run. */
    if (need.reach == REACH_TERMS && need.least == 0)
        return;
    /* Around a cycle, ranges may make each trip seem to magnify errors, without end. */
    if (share_cycle(user, use->node) && demander->vertices[user->id].visits > MAX_VISITS &&
        need.least > 0)
        return;
    raise_demand(&use->demand, demand_for(demander, use->node, need_of(demander, use->node, need)));
    require(demander, use->node, need);
}

static double size_of_operand(const Node *node, unsigned index) {
    return magnitude(node->uses[index].seen);
}

static double least_divisor(const Demander *demander, const Node *quotient) {
    const Use *divisor = &quotient->uses[1];
    return greater(least_magnitude(divisor->seen), demander->grains[divisor->node->id].least);
}

static void hand_back_product(Demander *demander, Node *node, Need need) {
    bool is_square = is_same_expression(operand(node, 0), operand(node, 1));
    for (unsigned i = 0; i < 2; i++) {
        double other = size_of_operand(node, 1 - i);
        bool carries_state = share_cycle(node, operand(node, i)) && other <= 2;
        if (need.reach != REACH_CYCLE || carries_state)
            require_operand(demander, node, i, need,
                            is_square ? sqrt(need.least) : times(need.least, 1 / other));
    }
}

static bool share_buffer(const Node *a, const Node *b) {
    for (unsigned i = 0; i < a->use_count; i++)
        for (unsigned k = 0; k < b->use_count; k++)
            vec_each (ours, operand(a, i)->places)
                vec_each (theirs, operand(b, k)->places)
                    if (ours.object == theirs.object &&
                        !(ours.object->global && LLVMIsGlobalConstant(ours.object->global)))
                        return true;
    return false;
}

/* What unknown code returns may be made of its arguments, as in 1 / tanf(x), or of what other
 * unknown code has put in a buffer that it reads. */
static void hand_through_call(Demander *demander, const Node *call, Need need) {
    vec_each (export, demander->exports) {
        if (export != call && !share_buffer(export, call))
            continue;
        for (unsigned i = 0; i < export->use_count; i++)
            if (operand(export, i)->is_real)
                require(demander, operand(export, i), need);
    }
}

static bool is_export(const Node *node) {
    bool takes_real = false;
    for (unsigned i = 0; node->op == OP_OPAQUE && i < node->use_count; i++)
        takes_real |= operand(node, i)->is_real;
    return takes_real && !LLVMIsAReturnInst(node->ir);
}

static void hand_back(Demander *demander, Node *node, Need need) {
    bool is_state = need.reach == REACH_CYCLE;
    if (need.reach == REACH_TERMS && node->op == OP_MULTIPLY && node->readers.count > 0 &&
        node->readers.items[0]->cycle)
        return;
    if (node->op == OP_MULTIPLY) {
        hand_back_product(demander, node, need);
    } else if (node->op == OP_OPAQUE || node->op == OP_INERT) {
        if (!is_state)
            hand_through_call(demander, node, need);
    } else if (is_state && needs_kernel(node->op)) {
        return;
    } else if (node->op == OP_DIVIDE) {
        require_operand(demander, node, 0, need, times(need.least, least_divisor(demander, node)));
    } else if (node->op == OP_SQRT) {
        require_operand(demander, node, 0, need, need.least * need.least);
    } else if (node->op == OP_EXP) {
        require_operand(demander, node, 0, need, 1 / fabs(node->number));
    } else if (needs_kernel(node->op) || node->op == OP_LIBRARY) {
        require_operand(demander, node, 0, need, need.least);
    } else if (node->op != OP_FLOOR && node->op != OP_CEIL) {
        vec_each (source, node->sources)
            if (source->is_real && (!is_state || share_cycle(node, source)))
                require(demander, source, need);
        if (node->op == OP_SELECT && !is_state && is_continuous(operand(node, 0)))
            require(demander, operand(node, 0), need);
    }
}

static void hand_back_all(Demander *demander) {
    for (Node *node; (node = worklist_next(&demander->list));) {
        Vertex *vertex = &demander->vertices[node->id];
        vertex->visits++;
        for (unsigned reach = 0; reach < REACH_COUNT; reach++)
            if (vertex->needs[reach].cause)
                hand_back(demander, node, vertex->needs[reach]);
    }
}

static bool ends_loop(const Node *condition, unsigned depth) {
    vec_each (user, condition->users) {
        if (user->op == OP_BRANCH
                ? is_exit_test(user->block)
                : depth > 0 && !user->is_real && user->bits > 0 && ends_loop(user, depth - 1))
            return true;
    }
    return false;
}

static void start_at_comparison(Demander *demander, Node *node) {
    enum { MAX_DEPTH = 4 };
    double least = 0;
    bool has_constant = false, are_zero_or_large = true;
    for (unsigned i = 0; i < 2; i++) {
        least = greater(least, least_magnitude(node->uses[i].seen));
        has_constant |= is_single(node->uses[i].seen);
        are_zero_or_large &= demander->grains[operand(node, i)->id].least > 0;
    }
    least = tests_for_denormal(node) ? 0 : least;
    are_zero_or_large &= !tests_for_denormal(node);
    bool is_exit = ends_loop(node, MAX_DEPTH);
    Need need = {is_exit ? least : ldexp(least, THRESHOLD_SCALE), REACH_ALL,
                 is_exit ? FOR_EXIT : FOR_COMPARISON, node};
    if (least == 0 && are_zero_or_large) {
        need.least = lesser(demander->grains[operand(node, 0)->id].least,
                            demander->grains[operand(node, 1)->id].least);
    } else if (least == 0 && !is_exit) {
        need.reach = REACH_DIFFERENCES;
        vec_each (side, node->sources) {
            if (has_constant)
                require(demander, side, need);
            else
                keep_products_whole(demander, side, need, 0);
        }
        vec_each (side, node->sources)
            if (side->demand.cause)
                raise_demand(&node->demand, side->demand);
        return;
    }
    require(demander, node, need);
}

static void start_at_quotient(Demander *demander, Node *node) {
    Need need = {0, REACH_ALL, FOR_DIVISOR, node};
    require_operand(demander, node, 1, need, 0);
    /* A numerator shrinks with its divisor, as when a vector is normalized. */
    Bounds top = node->uses[0].seen, bottom = node->uses[1].seen;
    double usual = lesser(times(magnitude(top), 1 / magnitude(bottom)), magnitude(node->seen));
    require_operand(demander, node, 0, need, times(usual, least_divisor(demander, node)));
    need.least = usual;
    if (least_magnitude(top) == 0 && usual > 0)
        raise_demand(&node->demand, demand_for(demander, node, need));
}

static void start_at_root(Demander *demander, Node *node) {
    double size = greater(size_of_operand(node, 0), size_of_operand(node, node->use_count - 1));
    double least = node->op == OP_SQRT ? pow(least_magnitude(node->seen), 2) : 0;
    for (unsigned i = 0; i < node->use_count; i++)
        least = greater(least, least_magnitude(node->uses[i].seen));
    Need need = {0, least > 0 ? REACH_ALL : REACH_DIFFERENCES, FOR_FUNCTION, node};
    /* An operand with no bound stays floating point, and the other should be as good. */
    least = least > 0 || size == INFINITY ? least : ldexp(size, ROOT_SCALE);
    for (unsigned i = 0; i < node->use_count; i++)
        require_operand(demander, node, i, need, least);
}

/* Code that is not followed, but is known to look at an exponent or to magnify what is small. */
static bool needs_floating_operands(const Node *node) {
    static const char functions[] =
        "pow powf llvm.pow* cbrt cbrtf log1p log1pf logb logbf ilogb ilogbf frexp frexpf "
        "llvm.frexp.* hypot hypotf tgamma tgammaf lgamma lgammaf";
    const Storage *storage = node->op == OP_STORE ? storage_of(node) : NULL;
    /* Bits that are worked on and read back, as in the fast inverse square root. */
    if (storage && storage->refusal && storage->loads.count > 0)
        return string_equals(storage->refusal, is_punned);
    return node->op == OP_OPAQUE && node->block && is_one_of(callee_name(node->ir), functions);
}

static void start_at(Demander *demander, Node *node) {
    Need relative = {0, REACH_ALL, FOR_FUNCTION, node};
    /* What feeds it may have been measured among far larger values, in a function that they share.
     */
    if (node->is_real && node->stated.is_measured && !node->has_borrowed_range)
        require(demander, node, (Need){magnitude(node->tolerated), REACH_TERMS, FOR_MEASURE, node});
    if (node->op == OP_COMPARE && !node->tests_nan && !is_continuous(node))
        start_at_comparison(demander, node);
    else if (node->op == OP_DIVIDE)
        start_at_quotient(demander, node);
    else if (node->op == OP_SQRT || node->op == OP_ATAN2)
        start_at_root(demander, node);
    else if (node->op == OP_SIN || node->op == OP_COS) /* however many turns the angle has made */
        require_operand(demander, node, 0, (Need){0, REACH_TERMS, FOR_FUNCTION, node}, M_PI);
    else if (node->op == OP_LOG)
        require_operand(demander, node, 0, relative, 0);
    else if (needs_floating_operands(node))
        for (unsigned i = 0; i < node->use_count; i++)
            if (operand(node, i)->is_real)
                require(demander, operand(node, i), relative);
}

/* State must be fine enough for the steps that are added to it, or it stops moving. */
static void start_at_step(Demander *demander, Node *sum) {
    if (sum->sources.count != 2)
        return;
    double size = magnitude(range_of(sum));
    for (unsigned i = 0; i < 2; i++) {
        const Node *state = sum->sources.items[i], *step = sum->sources.items[1 - i];
        double step_size = magnitude(range_of(step));
        if (!share_cycle(sum, state) || step_size == 0 || !(step_size < size))
            continue;
        /* A step that is taken from the state is small when the state is. */
        const Need *other = &demander->vertices[sum->id].needs[REACH_ALL];
        if (share_cycle(sum, step) && other->cause && other->least < size)
            step_size *= other->least / size;
        double least = step->op == OP_CONSTANT ? step_size : ldexp(step_size, STEP_SCALE);
        /* Floating point resolves no more than this, even where the sum is least. */
        double ulp =
            ldexp(demander->grains[sum->id].least, sum->bits == 32 ? -FLT_MANT_DIG : -DBL_MANT_DIG);
        least = greater(least, ldexp(ulp, demander->required_bits));
        require(demander, sum, (Need){least, REACH_CYCLE, FOR_STEP, sum});
    }
}

/* Every way by which a NaN may reach a test for one. */
static void keep_nans(Demander *demander, Node *test) {
    Worklist *list = &demander->list;
    for (unsigned i = 0; i < test->use_count; i++) {
        worklist_add(list, operand(test, i));
        if (demander->grains[operand(test, i)->id].may_be_nan)
            keep_floating(test, test, FOR_NAN);
    }
    for (Node *node; (node = worklist_next(list));) {
        if (!node->is_real || !demander->grains[node->id].may_be_nan ||
            (node->demand.cause && node->demand.purpose == FOR_NAN))
            continue;
        keep_floating(node, test, FOR_NAN);
        vec_each (source, node->sources)
            worklist_add(list, source);
    }
}

void find_demands(Program *program) {
    int word = at_most((int)options()->precision_bits, 32);
    Demander demander = {
        .program = program,
        .grains = find_grains(program),
        .vertices = NEW_ARRAY(program->arena, Vertex, program->flow.count),
        .list = worklist_new(program),
        .wanted_bits = word * 18 / 32,
        .required_bits = word * 14 / 32,
    };
    vec_each (node, program->nodes) {
        if (node->tests_nan)
            keep_nans(&demander, node);
        if (is_export(node))
            vec_push(program->arena, &demander.exports, node);
    }
    vec_each_reversed (node, program->flow)
        start_at(&demander, node);
    hand_back_all(&demander);
    vec_each_reversed (node, program->flow) {
        demander.vertices[node->id].visits = 0;
        if (is_sum(node) && node->is_real && node->cycle)
            start_at_step(&demander, node);
    }
    hand_back_all(&demander);
    keep_ties(program, demander.grains);
}
