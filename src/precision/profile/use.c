/* -fprecision-profile-use: match a range file with the source, and state what it says.
 *
 * A range is attached to an alloca, a global or an instruction as
 *
 *     !weft.range !{double LOW, double HIGH, double LEAST, !"FILE", i32 LINE, double TOLERANCE,
 * !"NAME"}
 *
 * It is empty if only a tolerance is stated. A variable's range then becomes a mark, like an
 * annotation's. */
#include "bridge/metadata.h"
#include "precision/profile/profile.h"
#include "precision/program/flow.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char has_ranges[] = "weft.precision.ranges";
enum { LOW, HIGH, LEAST, FILE_NAME, LINE, TOLERANCE, NAME, OPERAND_COUNT };

static unsigned range_kind(const Program *program) {
    static const char name[] = "weft.range";
    return md_kind(program->context, name);
}

static void attach(Program *program, const Source *source, const Probe *probe, RangeEntry entry) {
    /* What was only ever zero, or was not always finite, is left for analysis to bound. */
    if (!isfinite(entry.hi - entry.lo) || (entry.lo == 0 && entry.hi == 0)) {
        entry.lo = INFINITY;
        entry.hi = -INFINITY;
    }
    if (entry.lo > entry.hi && entry.tolerance == 0)
        return;
    LLVMContextRef context = program->context;
    LLVMTypeRef real = LLVMDoubleTypeInContext(context);
    LLVMMetadataRef parts[OPERAND_COUNT] = {
        LLVMValueAsMetadata(LLVMConstReal(real, entry.lo)),
        LLVMValueAsMetadata(LLVMConstReal(real, entry.hi)),
        LLVMValueAsMetadata(LLVMConstReal(real, entry.least)),
        LLVMMDStringInContext2(context, source->name, strlen(source->name)),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), probe->line, false)),
        LLVMValueAsMetadata(LLVMConstReal(real, entry.tolerance)),
        LLVMMDStringInContext2(context, probe->name, strlen(probe->name)),
    };
    LLVMMetadataRef range = LLVMMDNodeInContext2(context, parts, OPERAND_COUNT);
    if (LLVMIsAGlobalVariable(probe->ir))
        LLVMGlobalSetMetadata(probe->ir, range_kind(program), range);
    else
        LLVMSetMetadata(probe->ir, range_kind(program), LLVMMetadataAsValue(context, range));
    LLVMGetOrInsertNamedMetadata(program->module, has_ranges, sizeof has_ranges - 1);
}

static int compare_names(const void *first, const void *second) {
    const Probe *a = first, *b = second;
    return (int)a->kind - (int)b->kind ?: strcmp(a->name, b->name);
}

/* Entries of one name add up. `totals` is by the first probe that has the name. */
static bool add_entry(const Source *source, RangeEntry *totals, RangeEntry entry) {
    Probe key = {.kind = entry.kind == RANGE_TOLERANCE ? RANGE_VARIABLE : entry.kind,
                 .name = entry.name};
    const Probe *first = source->probes.items;
    const Probe *probe = source->probes.count > 0
                             ? bsearch(&key, first, source->probes.count, sizeof key, compare_names)
                             : NULL;
    if (!probe)
        return false;
    while (probe > first && compare_names(probe - 1, probe) == 0)
        probe--;
    RangeEntry *total = &totals[probe - first];
    if (entry.kind == RANGE_TOLERANCE) {
        total->tolerance = entry.tolerance;
        return true;
    }
    entry.tolerance = total->tolerance;
    if (total->name && (total->lo != 0 || total->hi != 0)) {
        bool is_zero = entry.lo == 0 && entry.hi == 0;
        entry.least = is_zero ? total->least : lesser(entry.least, total->least);
    }
    if (total->name) {
        entry.lo = lesser(entry.lo, total->lo);
        entry.hi = greater(entry.hi, total->hi);
    }
    *total = entry;
    return true;
}

static void fail(Program *program, const char *path, unsigned line, const char *message) {
    error_at(program->module, (SourcePlace){.file = path, .line = line}, "%s", message);
    program->has_failed = true;
}

static void match_source(Program *program, const char *path, const RangeFile *file,
                         Source *source) {
    Arena *arena = program->arena;
    RangeEntry *totals = NEW_ARRAY(arena, RangeEntry, source->probes.count);
    const RangeSection *stale = NULL;
    bool is_current = false;
    if (source->probes.count > 0)
        qsort(source->probes.items, source->probes.count, sizeof(Probe), compare_names);
    vec_each (section, file->sections) {
        if (!string_equals(section->name, source->name))
            continue;
        if (section->checksum && source->checksum &&
            !string_equals(section->checksum, source->checksum)) {
            stale = section;
            continue;
        }
        is_current |= section->checksum != NULL;
        /* Another target may pass a struct in another way, and a header's functions come and go. */
        bool must_match = !section->checksum && source->is_main;
        vec_each (entry, section->entries)
            if (!add_entry(source, totals, entry) && must_match)
                fail(program, path, entry.line,
                     arena_format(arena, "'%s' has no %s '%s'", source->name,
                                  range_kind_names[entry.kind == RANGE_TOLERANCE ? RANGE_VARIABLE
                                                                                 : entry.kind],
                                  string_printable(arena, entry.name)));
    }
    if (stale && !is_current)
        fail(program, path, stale->line,
             arena_format(arena,
                          "these ranges are stale: '%s' has changed since they were recorded",
                          source->name));
    for (unsigned i = 0, first = 0; i < source->probes.count; i++) {
        const Probe *probe = &source->probes.items[i];
        first = compare_names(probe, &source->probes.items[first]) == 0 ? first : i;
        if (totals[first].name || totals[first].tolerance > 0)
            attach(program, source, probe, totals[first]);
    }
}

void attach_ranges(Program *program, const char *path) {
    Text text = text_new(program->arena);
    if (!file_read(path, &text)) {
        error_at(program->module, (SourcePlace){0}, "cannot read the range file '%s': %s", path,
                 strerror(errno));
        return;
    }
    RangeFile file = range_file_parse(program->arena, text_string(&text), text.length);
    if (file.error) {
        fail(program, path, file.error_line, file.error);
        return;
    }
    SourceVec sources = find_probes(program);
    vec_each (source, sources)
        match_source(program, path, &file, source);
}

bool has_attached_ranges(const Program *program) {
    return LLVMGetNamedMetadata(program->module, has_ranges, sizeof has_ranges - 1);
}

static LLVMValueRef attached_range(const Program *program, LLVMValueRef ir) {
    if (LLVMIsAInstruction(ir))
        return LLVMGetMetadata(ir, range_kind(program));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(ir, &count);
    LLVMValueRef range = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == range_kind(program))
            range = LLVMMetadataAsValue(program->context,
                                        LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return range;
}

static double number_in(LLVMValueRef constant) {
    LLVMBool loses_bits;
    return LLVMConstRealGetDouble(constant, &loses_bits);
}

static const char *text_in(const Program *program, LLVMValueRef string) {
    unsigned length;
    const char *text = LLVMGetMDString(string, &length);
    return arena_strndup(program->arena, text, length);
}

static Scalar scalar_in(const LLVMValueRef *parts) {
    if (number_in(parts[LOW]) > number_in(parts[HIGH]))
        return (Scalar){0};
    return (Scalar){.has_range = true,
                    .is_final = true,
                    .is_measured = true,
                    .lo = number_in(parts[LOW]),
                    .hi = number_in(parts[HIGH]),
                    .least = number_in(parts[LEAST])};
}

Mark *read_attached_mark(const Program *program, LLVMValueRef variable) {
    LLVMValueRef range = attached_range(program, variable), parts[OPERAND_COUNT];
    if (!range)
        return NULL;
    LLVMGetMDNodeOperands(range, parts);
    Pattern *pattern = NEW(program->arena, Pattern);
    Mark *mark = NEW(program->arena, Mark);
    double tolerance = number_in(parts[TOLERANCE]);
    *pattern = (Pattern){.kind = PATTERN_SCALAR, .scalar = scalar_in(parts)};
    *mark = (Mark){.annotation = {.pattern = pattern,
                                  .target = tolerance > 0 ? text_in(program, parts[NAME]) : NULL,
                                  .tolerance = tolerance},
                   .text = "",
                   .place = {.file = text_in(program, parts[FILE_NAME]),
                             .line = (unsigned)LLVMConstIntGetZExtValue(parts[LINE])}};
    return mark;
}

void remove_attached_ranges(Program *program) {
    unsigned kind = range_kind(program);
    for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
         global = LLVMGetNextGlobal(global))
        LLVMGlobalEraseMetadata(global, kind);
    each_function (function, program->module)
        each_ir_block (block, function)
            each_ir_inst (instruction, block)
                LLVMSetMetadata(instruction, kind, NULL);
}

static void add_measure(Scalar *total, const Scalar *part) {
    if (!part->is_measured)
        return;
    Scalar before = total->is_measured ? *total : *part;
    *total = *part;
    total->lo = lesser(before.lo, part->lo);
    total->hi = greater(before.hi, part->hi);
    total->least = lesser(before.least, part->least);
}

/* Memory has one format, so one range serves all its accesses, and a load need not clamp what a
 * store has. That also bounds what is stored by code that was not run. */
static void state_storage(Storage *storage) {
    Scalar total = {0};
    vec_each (load, storage->loads)
        add_measure(&total, &load->stated);
    vec_each (store, storage->stores)
        add_measure(&total, &store->stated);
    if (!total.is_measured || storage->refusal)
        return;
    vec_each (load, storage->loads) {
        if (load->stated.is_measured) {
            load->stated.lo = total.lo;
            load->stated.hi = total.hi;
        }
    }
    vec_each (store, storage->stores) {
        store->has_borrowed_range = !store->stated.has_range;
        if (store->stated.is_measured || store->has_borrowed_range)
            store->stated = total;
    }
}

void state_measures(Program *program) {
    vec_each (node, program->nodes) {
        bool is_own =
            node->block && node->is_real && !node->is_helper && LLVMIsAInstruction(node->ir);
        LLVMValueRef range = is_own ? attached_range(program, node->ir) : NULL,
                     parts[OPERAND_COUNT];
        /* An annotation is the better witness, and what a followed call returns is analysed. */
        if (range && !node->stated.has_range && node->op != OP_CALL &&
            (node->op != OP_STORE || node->opcode == STORE_PLAIN)) {
            LLVMGetMDNodeOperands(range, parts);
            node->stated = scalar_in(parts);
        }
    }
    vec_each (storage, program->storages)
        state_storage(storage);
}
