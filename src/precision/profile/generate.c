/* -fprecision-profile-generate: record each probe's range, and add it to a file at exit.
 *
 * Each source file gets a table of three doubles for each name, and the names as lines of text.
 * runtime/recorder.c does the rest. */
#include "bridge/modules.h"
#include "precision/profile/profile.h"
#include "precision/program/runtime_calls.h"

#include <stdlib.h>
#include <string.h>

enum { NUMBERS_PER_NAME = 3 };

static int compare_probes(const void *first, const void *second) {
    const Probe *a = first, *b = second;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (int)a->kind - (int)b->kind ?: strcmp(a->name, b->name);
}

/* Other variables are recorded where they are loaded and stored, by whatever pointer. */
static bool is_recorded(Program *program, const Probe *probe) {
    return probe->kind != RANGE_VARIABLE ||
           (fits_in_register(program, probe->ir) && is_real_type(LLVMGetAllocatedType(probe->ir)));
}

static void record_at(Program *program, LLVMValueRef instruction, LLVMValueRef row) {
    LLVMValueRef value =
        LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
    if (LLVMIsACallInst(instruction) &&
        LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail)
        return;
    build_before(program, instruction);
    LLVMPositionBuilderBefore(program->builder, LLVMGetNextInstruction(instruction));
    value = LLVMBuildFPCast(program->builder, value, LLVMDoubleTypeInContext(program->context), "");
    emit_runtime_call(program, "weft_ranges_record", LLVMVoidTypeInContext(program->context),
                      (LLVMValueRef[]){value, row}, 2);
}

static void record_probe(Program *program, const Probe *probe, LLVMValueRef row) {
    if (probe->kind != RANGE_VARIABLE) {
        record_at(program, probe->ir, row);
        return;
    }
    IrValueVec users = users_of(program->arena, probe->ir);
    vec_each (user, users)
        if (LLVMIsAStoreInst(user))
            record_at(program, user, row);
}

/* Returns the arguments of the call that writes the source's section. */
static IrValueVec record_source(Program *program, Source *source, LLVMBasicBlockRef writer) {
    Arena *arena = program->arena;
    LLVMTypeRef number = LLVMInt32TypeInContext(program->context);
    LLVMTypeRef row = LLVMArrayType2(LLVMDoubleTypeInContext(program->context), NUMBERS_PER_NAME);
    LLVMTypeRef type = LLVMArrayType2(row, source->probes.count);
    LLVMValueRef table = LLVMAddGlobal(program->module, type, "weft.ranges");
    LLVMSetInitializer(table, LLVMConstNull(type));
    LLVMSetLinkage(table, LLVMPrivateLinkage);

    qsort(source->probes.items, source->probes.count, sizeof(Probe), compare_probes);
    Text names = text_new(arena);
    unsigned count = 0;
    vec_each (probe, source->probes) {
        if (probe_index == 0 || compare_probes(&probe, &source->probes.items[probe_index - 1])) {
            text_printf(&names, "%s %s\n", range_kind_names[probe.kind], probe.name);
            count++;
        }
        LLVMValueRef index = LLVMConstInt(number, count - 1, false);
        record_probe(program, &probe, LLVMConstGEP2(row, table, &index, 1));
    }

    LLVMPositionBuilderAtEnd(program->builder, writer);
    LLVMSetCurrentDebugLocation2(program->builder, NULL);
    const char *heading =
        arena_format(arena, "source %s %s", source->checksum ?: "-", source->name);
    IrValueVec arguments = {0};
    vec_push(arena, &arguments, LLVMBuildGlobalString(program->builder, heading, ""));
    vec_push(arena, &arguments, LLVMBuildGlobalString(program->builder, text_string(&names), ""));
    vec_push(arena, &arguments, table);
    return arguments;
}

void insert_recording(Program *program, const char *path) {
    SourceVec sources = find_probes(program);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(program->context);
    LLVMValueRef writer = NULL;
    vec_each (source, sources) {
        unsigned kept = 0;
        vec_each (probe, source->probes)
            if (is_recorded(program, &probe))
                source->probes.items[kept++] = probe;
        source->probes.count = kept;
        if (kept == 0)
            continue;
        if (!writer) {
            writer = LLVMAddFunction(program->module, "weft.write_ranges",
                                     LLVMFunctionType(nothing, NULL, 0, false));
            LLVMSetLinkage(writer, LLVMInternalLinkage);
            LLVMAppendBasicBlockInContext(program->context, writer, "");
        }
        IrValueVec arguments = record_source(program, source, LLVMGetEntryBasicBlock(writer));
        const char *draft = arena_format(program->arena, "%s.new", path);
        vec_push(program->arena, &arguments, LLVMBuildGlobalString(program->builder, path, ""));
        vec_push(program->arena, &arguments, LLVMBuildGlobalString(program->builder, draft, ""));
        emit_runtime_call(program, "weft_ranges_write", nothing, arguments.items, arguments.count);
    }
    if (!writer)
        return;
    LLVMBuildRetVoid(program->builder);
    ir_run_at_exit(writer);
    link_runtime(program);
}
