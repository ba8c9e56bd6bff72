/* Entry counts without a profile: a function that others can call starts with a fixed count, and
 * hands it down to its callees by the frequency of each call. Recursion adds nothing. */
#include "bridge/ir.h"
#include "bridge/profiles.h"
#include "predict/callees.h"
#include "predict/weights.h"

#include <math.h>

#define OUTSIDE_CALLS 1000.0
#define GREATEST_COUNT 1e12

typedef struct Node Node;
typedef struct {
    Node *callee;
    double frequency;
} Call;

struct Node {
    LLVMValueRef function;
    VEC(Call) calls;
    unsigned next_call;
    bool is_visited;
    double count;
};
typedef VEC(Node *) Nodes;

static bool is_called_from_outside(LLVMValueRef function) {
    each_ir_use (use, function)
        if (!is_call_site(LLVMGetUser(use)) || LLVMGetCalledValue(LLVMGetUser(use)) != function)
            return true;
    return LLVMGetLinkage(function) != LLVMInternalLinkage;
}

static void find_calls(Arena *arena, Analyses *analyses, const Map *nodes, Node *node) {
    each_ir_block (block, node->function) {
        each_ir_inst (inst, block) {
            Node *callee = is_call_site(inst) ? map_get(nodes, LLVMGetCalledValue(inst)) : NULL;
            if (callee)
                vec_push(arena, &node->calls, (Call){callee, ir_block_frequency(analyses, block)});
        }
    }
}

static void append_postorder(Arena *arena, Node *root, Nodes *postorder) {
    Nodes path = {0};
    root->is_visited = true;
    vec_push(arena, &path, root);
    while (path.count > 0) {
        Node *node = vec_last(path);
        if (node->next_call == node->calls.count) {
            vec_push(arena, postorder, vec_pop(&path));
            continue;
        }
        Node *callee = node->calls.items[node->next_call++].callee;
        if (!callee->is_visited)
            vec_push(arena, &path, callee);
        callee->is_visited = true;
    }
}

void write_entry_counts(Arena *arena, LLVMModuleRef module, Analyses *analyses,
                        FunctionFilter *accepts) {
    Map node_of_function = {0};
    Nodes nodes = {0}, postorder = {0};
    each_function (function, module) {
        if (LLVMIsDeclaration(function) || !accepts(function))
            continue;
        Node *node = NEW(arena, Node);
        *node = (Node){function, .count = is_called_from_outside(function) ? OUTSIDE_CALLS : 0};
        map_put(arena, &node_of_function, function, node);
        vec_push(arena, &nodes, node);
    }
    vec_each (node, nodes)
        find_calls(arena, analyses, &node_of_function, node);
    vec_each (node, nodes)
        if (!node->is_visited)
            append_postorder(arena, node, &postorder);

    vec_each_reversed (node, postorder) {
        double count = fmax(1, fmin(node->count, GREATEST_COUNT));
        ir_set_entry_count(node->function, (uint64_t)count);
        vec_each (call, node->calls)
            call.callee->count += count * call.frequency;
    }
}
