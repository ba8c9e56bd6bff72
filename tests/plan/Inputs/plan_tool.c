/* A plugin for opt that reads plans from standard input, runs passes on each, and prints it:
 *
 *     opt -load-pass-plugin=plan-tool.so -passes=plan+PASS+PASS host.ll
 *
 * The function of host.ll gives the target. What is wrong with a plan is printed in its place.
 * -passes=plan-machine describes the target. */
#include "bridge/ir.h"
#include "plan/print.h"
#include "plan/read.h"
#include "plan/validate.h"
#include "support/file.h"
#include "vectorize/judge/runner.h"
#include "vectorize/legality/dependence.h"

#include <stdlib.h>

static char pass_names[1024];

static const char *run_passes(Plan *plan) {
    Request request = {.options = *options()};
    PassContext context = {&request, .dependences = NEW(plan->arena, Dependences)};
    const char *flaw = plan_find_flaw(plan);
    StringVec names = string_split(plan->arena, pass_names, '+');
    for (unsigned i = 1; !flaw && i < names.count; i++)
        if (!run_pass_named(plan, &context, names.items[i]))
            flaw = plan->refusal.reason;
    return flaw;
}

static void print_machine(Machine m, LLVMContextRef context) {
    printf("%u x %u bits, %u masks, compress %d, fma %d, masks bytes %d, issue %g and %g, L2 %u\n",
           m.vector_registers, m.vector_bits, m.mask_registers, m.has_compress, m.has_multiply_add,
           can_mask(&m, LLVMInt8TypeInContext(context), false), m.issue_rate, m.vector_issue_rate,
           m.processor->l2_bytes >> 10);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    Arena *arena = arena_new();
    if (string_equals(pass_names, "plan-machine"))
        print_machine(machine_of(arena, analyses, function), ir_context(function));
    Text input = text_new(arena), output = text_new(arena);
    const char *error = file_read("/dev/stdin", &input) ? NULL : "cannot read standard input";
    StringVec lines = string_lines(arena, text_string(&input));
    for (unsigned next = 0; next < lines.count;) {
        Plan plan = {arena, analyses, evolution_of(analyses, function), .function = function};
        plan.context = ir_context(function);
        plan.layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
        plan.machine = machine_of(arena, analyses, function);
        const char *flaw = plan_read(&plan, lines, &next);
        if (!flaw && plan.blocks.count > 0 && !(flaw = run_passes(&plan)))
            plan_print(&plan, &output);
        if (flaw)
            text_printf(&output, "error: %s\n", error = flaw);
    }
    fputs(text_string(&output), stdout);
    exit(error != NULL);
}

/* The linker puts this in the place of the pipeline's own. */
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
const IrPass *__wrap_pipeline_find_pass(const char *name) {
    static const IrPass tool = {"plan", .run_on_function = run};
    snprintf(pass_names, sizeof pass_names, "%s", name);
    return string_after(name, "plan") ? &tool : NULL;
}
