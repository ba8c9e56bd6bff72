/* -fprecision-print=STAGE: the state after a stage, on standard error. */
#include "options/options.h"
#include "precision/explain/explain.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const Program *program;
    bool shows_errors;
} Printer;

static void print_facts(Printer printer, Bounds seen, Format format, bool is_wanted) {
    if (!is_empty(seen))
        fprintf(stderr, " [%.9g, %.9g]", seen.lo, seen.hi);
    if (is_fixed(format))
        fprintf(stderr, " %s", format_name(printer.program->arena, format));
    else if (is_wanted)
        fputs(" wanted", stderr);
    if (printer.shows_errors && seen.error > 0)
        fprintf(stderr, " error %.3g", seen.error);
    fputc('\n', stderr);
}

static void print_node(Printer printer, const Node *node) {
    if (!node->is_real && !is_arithmetic(node->op))
        return;
    char *text = LLVMPrintValueToString(node->ir);
    const char *start = text + strspn(text, " "), *metadata = strstr(start, ", !");
    fprintf(stderr, "  %.*s ;%s%s", (int)(metadata ? (size_t)(metadata - start) : strlen(start)),
            start, node->is_helper && node->op == OP_MULTIPLY ? " the product" : "",
            node->is_unordered ? " unordered" : "");
    LLVMDisposeMessage(text);
    print_facts(printer, node->seen, node->format, node->is_wanted);
}

static void print_cell(Printer printer, const Cell *cell) {
    const Object *object = cell->object;
    if (object->global)
        fprintf(stderr, "memory @%s", ir_name(object->global));
    else if (object->allocation)
        fprintf(stderr, "memory %u of %s", object->id,
                ir_name(object->allocation->block->routine->function));
    else
        fprintf(stderr, "memory %u from outside", object->id);
    fprintf(stderr, " +%lld ;", (long long)cell->offset);
    if (cell->storage->refusal)
        fprintf(stderr, " (%s)", cell->storage->refusal);
    print_facts(printer, cell->seen, cell->storage->format, cell->storage->is_wanted);
}

void print_stage(const Program *program, const char *stage) {
    StringVec wanted = string_split(program->arena, options()->precision_print, ',');
    bool is_wanted = false;
    vec_each (name, wanted)
        is_wanted |= string_equals(name, stage) || string_equals(name, "all");
    if (!is_wanted)
        return;
    fprintf(stderr, "*** precision tuning after %s ***\n", stage);
    if (string_equals(stage, "conversion")) {
        LLVMDumpModule(program->module);
        return;
    }
    Printer printer = {program, string_equals(stage, "errors")};
    vec_each (cell, program->cells)
        if (is_real_type(cell->type))
            print_cell(printer, cell);
    vec_each (routine, program->routines) {
        fprintf(stderr, "function %s", ir_name(routine->function));
        for (const Node *call = routine->call; call; call = caller_of(call))
            fprintf(stderr, " <- %s", ir_name(call->block->routine->original));
        fputc('\n', stderr);
        vec_each (parameter, routine->parameters)
            print_node(printer, parameter);
        vec_each (block, routine->blocks) {
            vec_each (phi, block->phis)
                print_node(printer, phi);
            vec_each (node, block->nodes)
                print_node(printer, node);
        }
    }
}
