/* Nodes for calls to functions that are only declared: libm, allocation, our own markers, OpenMP.
 */
#include "precision/import/importer.h"
#include "precision/import/openmp.h"

typedef struct {
    const char *name;
    Op op;
    unsigned operand_count;
    double number;
} MathFunction;

/* By the name that libm, without its suffix, or an intrinsic has. */
static const MathFunction *math_function(Arena *arena, const Node *call) {
    static const MathFunction table[] = {
        {"fabs", OP_ABS, 1, 0},         {"fmin minnum", OP_MIN, 2, 0},
        {"fmax maxnum", OP_MAX, 2, 0},  {"floor", OP_FLOOR, 1, 0},
        {"ceil", OP_CEIL, 1, 0},        {"sqrt", OP_SQRT, 1, 0},
        {"sin", OP_SIN, 1, 0},          {"cos", OP_COS, 1, 0},
        {"exp", OP_EXP, 1, 1},          {"exp2", OP_EXP, 1, M_LN2},
        {"exp10", OP_EXP, 1, M_LN10},   {"log", OP_LOG, 1, 1},
        {"log2", OP_LOG, 1, M_LOG2E},   {"log10", OP_LOG, 1, M_LOG10E},
        {"atan2", OP_ATAN2, 2, 0},      {"atan", OP_ATAN2, 1, 0},
        {"tanh erf", OP_LIBRARY, 1, 0}, {"pow", OP_OPAQUE, 2, 0},
        {"fmuladd fma", OP_ADD, 3, 0},
    };
    const char *name = callee_name(call->ir), *intrinsic = string_after(name, "llvm.");
    size_t length = strlen(name);
    if (!call->is_real || length == 0 || !LLVMIsDeclaration(LLVMGetCalledValue(call->ir)))
        return NULL;
    name = intrinsic ? arena_strndup(arena, intrinsic, strcspn(intrinsic, "."))
                     : arena_strndup(arena, name, length - (call->bits == 32));
    for (unsigned i = 0; i < COUNT_OF(table); i++) {
        bool fits = is_one_of(name, table[i].name) &&
                    LLVMGetNumArgOperands(call->ir) == table[i].operand_count;
        for (unsigned k = 0; fits && k < table[i].operand_count; k++)
            fits = LLVMTypeOf(LLVMGetOperand(call->ir, k)) == call->type;
        if (fits)
            return &table[i];
    }
    return NULL;
}

static void import_power(Importer *importer, Node *node) {
    double base = constant_operand(node, 0), power = constant_operand(node, 1);
    if (power == 2) {
        set_op(importer, node, OP_MULTIPLY, 1);
        add_use(importer->program, node, operand(node, 0), -1);
    } else if (power == 0.5) {
        set_op(importer, node, OP_SQRT, 1);
    } else if (base > 0 && base != 1 && isfinite(base)) {
        node->op = OP_EXP;
        node->number = log(base);
        use_operand(importer, node, 1);
    }
}

static void import_math(Importer *importer, Node *node, const MathFunction *function) {
    Program *program = importer->program;
    if (function->op == OP_OPAQUE) {
        import_power(importer, node);
    } else if (function->op == OP_ADD) {
        Node *multiply = add_helper(importer, OP_MULTIPLY, node->ir, node->type);
        set_op(importer, multiply, OP_MULTIPLY, 2);
        node->op = OP_ADD;
        use_operand(importer, node, 2);
        add_use(program, node, multiply, -1);
    } else {
        set_op(importer, node, function->op, function->operand_count);
        node->number = function->number;
        if (function->op == OP_ATAN2 && function->operand_count == 1)
            add_use(program, node, new_constant(program, node->type, 1), -1);
    }
}

static void import_next_chunk(Importer *importer, Node *node) {
    enum { LOWER = 3, UPPER = 4 };
    /* The latest start, since blocks come in reverse postorder and such loops do not nest. */
    vec_each_reversed (start, importer->program->nodes) {
        if (start->block && start->block->routine == importer->routine &&
            is_one_of(callee_name(start->ir), "__kmpc_dispatch_init_*")) {
            node->op = OP_INERT;
            for (unsigned i = LOWER; i <= UPPER; i++) {
                LLVMValueRef bound = LLVMGetOperand(start->ir, i);
                Node *store = add_helper(importer, OP_STORE, node->ir, LLVMTypeOf(bound));
                use_operand(importer, store, i);
                add_use(importer->program, store, node_for(importer, bound), -1);
            }
            return;
        }
    }
}

/* The run time writes through this operand whether the thread had the loop's last iteration. */
static void import_last_flag(Importer *importer, Node *node, unsigned index) {
    LLVMTypeRef type = LLVMInt32TypeInContext(importer->program->context);
    Node *flag = add_helper(importer, OP_INERT, node->ir, type);
    Node *store = add_helper(importer, OP_STORE, node->ir, type);
    use_operand(importer, store, index);
    add_use(importer->program, store, flag, -1);
}

void import_call(Importer *importer, Node *node) {
    static const char inert[] =
        "llvm.lifetime.* llvm.assume llvm.stacksave* llvm.stackrestore* llvm.prefetch* "
        "llvm.objectsize* llvm.is.constant* llvm.experimental.noalias* weft.keep free _ZdlPv* "
        "_ZdaPv* printf fprintf puts fputs strlen strcmp strncmp atoi atof rand";
    const char *name = callee_name(node->ir);
    if (!*name || !LLVMIsDeclaration(LLVMGetCalledValue(node->ir)))
        return;
    const MathFunction *function = math_function(importer->program->arena, node);
    if (function) {
        import_math(importer, node, function);
    } else if (is_one_of(name, "weft.pin.* weft.read.* weft.claim")) {
        set_op(importer, node, is_one_of(name, "weft.claim") ? OP_CLAIM : OP_PIN, 1);
        node->mark =
            importer->program->marks.items[LLVMConstIntGetZExtValue(LLVMGetOperand(node->ir, 1))];
    } else if (is_one_of(name, "llvm.expect.i*")) {
        set_op(importer, node, OP_COPY, 1);
    } else if (is_one_of(name, "malloc calloc aligned_alloc memalign _Znwm _Znam _Znwj _Znaj") ||
               openmp_allocates_task(node->ir)) {
        node->op = node->is_pointer ? OP_ALLOCATE : OP_OPAQUE;
    } else if (is_one_of(name, "realloc") && node->is_pointer &&
               LLVMGetNumArgOperands(node->ir) == 2) {
        set_op(importer, node, OP_ALLOCATE, 1);
    } else if (is_one_of(name, "llvm.memcpy.p* llvm.memmove.p* llvm.memset.p*")) {
        if (LLVMIsNull(LLVMGetOperand(node->ir, 3)))
            set_op(importer, node, strstr(name, "memset") ? OP_FILL : OP_COPY_MEMORY, 3);
    } else if (is_one_of(name, "memcpy memmove memset")) {
        if (!LLVMGetFirstUse(node->ir) && LLVMGetNumArgOperands(node->ir) == 3)
            set_op(importer, node, strstr(name, "memset") ? OP_FILL : OP_COPY_MEMORY, 3);
    } else if (is_one_of(name, "__kmpc_dispatch_next_*")) {
        import_last_flag(importer, node, 2);
        import_next_chunk(importer, node);
    } else if (is_one_of(name, inert) || openmp_call_is_inert(node->ir)) {
        node->op = OP_INERT;
        if (is_one_of(name, "__kmpc_for_static_init_*"))
            import_last_flag(importer, node, 3);
        if (is_one_of(name, OPENMP_REDUCE))
            use_operand(importer, node, OPENMP_REDUCE_LIST);
    }
}
