#include "plan/fields.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *const form_names[] = {"scalar", "variables", "linear", NULL};
const char *const access_kind_names[] = {"", ".uniform", ".strided", ".spaced", ".indexed", NULL};
const char *const predicate_names[] = {"false",
                                       "oeq",
                                       "ogt",
                                       "oge",
                                       "olt",
                                       "ole",
                                       "one",
                                       "ord",
                                       "uno",
                                       "ueq",
                                       "ugt",
                                       "uge",
                                       "ult",
                                       "ule",
                                       "une",
                                       "true",
                                       [LLVMIntEQ] = "eq",
                                       "ne",
                                       "ugt",
                                       "uge",
                                       "ult",
                                       "ule",
                                       "sgt",
                                       "sge",
                                       "slt",
                                       "sle",
                                       NULL};

const Field plan_fields[] = {
    {"", FIELD_BITS, offsetof(Plan, reached),
     WORDS("arrays-privatized", "variables-added", "addresses-split", "accesses-grouped",
           "rereads-marked", "exits-unified", "masks-made", "branches-removed", "lanes-paired",
           "vectors-explicit")},
    {"", FIELD_BITS, offsetof(Plan, fresh), WORDS("has-flow", "has-shapes")},
    {"ends-at-latch", FIELD_SWITCH, offsetof(Plan, ends_at_latch), NULL},
    {"copied", FIELD_UNSIGNED, offsetof(Plan, copied_insts), NULL},
    {0},
};

const Field block_fields[] = {
    {"rank", FIELD_UNSIGNED, offsetof(Block, source_rank), NULL},
    {"checked", FIELD_UNSIGNED, offsetof(Block, checked_order), NULL},
    {"chance", FIELD_REAL, offsetof(Block, probability), NULL},
    {"weighted", FIELD_SWITCH, offsetof(Block, is_weighted), NULL},
    {"trips", FIELD_REAL, offsetof(Block, trips), NULL},
    {"divergent-join", FIELD_SWITCH, offsetof(Block, is_divergent_join), NULL},
    {"joint-exit", FIELD_SWITCH, offsetof(Block, is_joint_exit), NULL},
    {"divergent", FIELD_SWITCH, offsetof(Block, heads_divergent_loop), NULL},
    {"guard", FIELD_SWITCH, offsetof(Block, is_guard), NULL},
    {"lanes", FIELD_VALUE, offsetof(Block, mask), NULL},
    {0},
};

const Field inst_fields[] = {
    {"", FIELD_BITS, offsetof(Inst, flags),
     WORDS("nsw", "nuw", "nneg", "exact", "all-lanes", "own-memory", "nontemporal", "lane-by-lane",
           "spans-fields", "active-lanes", "paired-lanes", "narrow-factors", "reread", "prefetches",
           "orders-errno", "one-object", "subtracts", "few-lanes")},
    {"", FIELD_BITS, offsetof(Inst, fast_math),
     WORDS("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")},
    {0},
};

const Field access_fields[] = {
    {"align", FIELD_UNSIGNED, offsetof(Inst, access.alignment), NULL},
    {"jumps", FIELD_SWITCH, offsetof(Inst, access.jumps), NULL},
    {0},
};

const Field carried_fields[] = {
    {"kind", FIELD_CHOICE, offsetof(Carried, kind),
     WORDS("unclassified", "induction", "reduction", "choice", "scalar", "tally")},
    {"by", FIELD_CHOICE, offsetof(Carried, combiner),
     WORDS("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "saturating", "fadd",
           "fmul", "fmin", "fmax", "fminimum", "fmaximum", "none")},
    {"irregular", FIELD_SWITCH, offsetof(Carried, is_irregular), NULL},
    {"narrowed", FIELD_SWITCH, offsetof(Carried, is_narrowed), NULL},
    {"dated", FIELD_SWITCH, offsetof(Carried, is_dated), NULL},
    {"chooser", FIELD_UNSIGNED, offsetof(Carried, chooser), NULL},
    {"key", FIELD_UNSIGNED, offsetof(Carried, ranking.key), NULL},
    {"beats", FIELD_UNSIGNED, offsetof(Carried, ranking.beats), NULL},
    {"prefers-first", FIELD_SWITCH, offsetof(Carried, ranking.prefers_first), NULL},
    {"starts-unset", FIELD_SWITCH, offsetof(Carried, ranking.starts_unset), NULL},
    {"can-search", FIELD_SWITCH, offsetof(Carried, ranking.can_search), NULL},
    {"nan", FIELD_CHOICE, offsetof(Carried, ranking.nan),
     WORDS("", "loses", "ignored", "restarts")},
    {"limit", FIELD_VALUE, offsetof(Carried, saturation.limit), NULL},
    {"signed-limit", FIELD_SWITCH, offsetof(Carried, saturation.is_signed), NULL},
    {"descends", FIELD_SWITCH, offsetof(Carried, saturation.descends), NULL},
    {"pulls-back", FIELD_SWITCH, offsetof(Carried, saturation.pulls_back), NULL},
    {"method", FIELD_CHOICE, offsetof(Carried, tally.method),
     WORDS("", "neighbours", "distances", "products", "small-products")},
    {"total", FIELD_UNSIGNED, offsetof(Carried, tally.total), NULL},
    {"subtracted", FIELD_SWITCH, offsetof(Carried, tally.is_subtracted), NULL},
    {"least", FIELD_SIGNED, offsetof(Carried, tally.least), NULL},
    {"greatest", FIELD_SIGNED, offsetof(Carried, tally.greatest), NULL},
    {"signed", FIELD_SWITCH, offsetof(Carried, tally.is_signed), NULL},
    {"second-signed", FIELD_SWITCH, offsetof(Carried, tally.is_second_signed), NULL},
    {"step", FIELD_VALUE, offsetof(Carried, step), NULL},
    {0},
};

const Field variable_fields[] = {
    {"varying", FIELD_SWITCH, offsetof(Variable, is_varying), NULL},
    {0},
};

const Field buffer_fields[] = {
    {"kind", FIELD_CHOICE, offsetof(Buffer, kind), WORDS("result", "column", "shared")},
    {0},
};

const Field searched_fields[] = {
    {"start", FIELD_VALUE, offsetof(SearchedArray, start), NULL},
    {"stride", FIELD_SIGNED, offsetof(SearchedArray, stride), NULL},
    {0},
};

LLVMTypeRef implied_type(const Plan *plan, const Inst *user, unsigned operand) {
    if (user->op == OP_SELECT && operand == 0)
        return int_type(plan, 1);
    if (user->op == OP_PTRADD)
        return operand == 1 ? int_type(plan, 64) : NULL;
    bool is_like_result = op_is(user->op, BINARY) || user->op == OP_SELECT || user->op == OP_PHI ||
                          user->op == OP_INDUCTION || user->op == OP_INTRINSIC ||
                          user->op == OP_SPREAD;
    return is_like_result && type_is_integer(user->type) ? user->type : NULL;
}

LLVMTypeRef type_named(LLVMContextRef context, const char *name) {
    enum { MOST_BITS = 1 << 16 };
    unsigned bits;
    if (*name == 'i' && string_to_number(name + 1, MOST_BITS, &bits) && bits > 0)
        return LLVMIntTypeInContext(context, bits);
    const struct {
        const char *name;
        LLVMTypeRef type;
    } types[] = {
        {"void", LLVMVoidTypeInContext(context)},
        {"ptr", LLVMPointerTypeInContext(context, 0)},
        {"half", LLVMHalfTypeInContext(context)},
        {"bfloat", LLVMBFloatTypeInContext(context)},
        {"float", LLVMFloatTypeInContext(context)},
        {"double", LLVMDoubleTypeInContext(context)},
        {"x86_fp80", LLVMX86FP80TypeInContext(context)},
        {"fp128", LLVMFP128TypeInContext(context)},
        {"other", LLVMStructTypeInContext(context, NULL, 0, false)},
    };
    for (unsigned i = 0; i < COUNT_OF(types); i++)
        if (string_equals(types[i].name, name))
            return types[i].type;
    return NULL;
}
