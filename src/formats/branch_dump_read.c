/* Reading dumps, one row at a time. Columns are found by name, and unknown ones are passed over. */
#include "formats/branch_dump.h"

#include "formats/json.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The columns that training reads. The features follow. */
enum { VERSION, PROFILE, MODULE, COUNT, MEASURED, LLVM, STAGE, FIRST_FEATURE };
enum { FIELD_COUNT = FIRST_FEATURE + FEATURE_COUNT };
enum { LINE_LIMIT = 16 << 20 };

typedef struct {
    Arena *arena;
    const char *path;
    FILE *file;
    const char *unit; /* what `position` counts */
    unsigned position;
    RowTaker *take;
    void *context;
    const char *problem; /* the first */
} Reader;

/* A row's values: text for all CSV fields and JSON strings, or else a number. */
typedef struct {
    bool is_present;
    const char *text;
    double number;
} Field;

static const char *field_name(unsigned field) {
    static const char *const names[] = {"feature_version", "profile",          "module", "count",
                                        "probability",     "llvm_probability", "stage"};
    return field < FIRST_FEATURE ? names[field] : feature_name(field - FIRST_FEATURE);
}

__attribute__((format(printf, 2, 3))) static bool refuse(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    if (!reader->problem)
        reader->problem = arena_format(reader->arena, "%s: %s %u: %s", reader->path, reader->unit,
                                       reader->position, string_printable(reader->arena, cause));
    return false;
}

static double number_in(Reader *reader, const Field *fields, unsigned index, double least,
                        double most) {
    Field field = fields[index];
    char *end = NULL;
    double number = field.text ? strtod(field.text, &end) : field.number;
    if (field.text && (end == field.text || end[strspn(end, " ")]))
        refuse(reader, "%s is '%.40s', which is no number", field_name(index), field.text);
    else if (!(number >= least && number <= most))
        refuse(reader, "%s is %g, which is not from %g to %g", field_name(index), number, least,
               most);
    return reader->problem ? 0 : number;
}

static bool take_fields(Reader *reader, const Field *fields) {
    double version = fields[VERSION].is_present ? number_in(reader, fields, VERSION, 0, 1e9) : 0;
    if (fields[VERSION].is_present && version != FEATURE_VERSION)
        return refuse(reader, "this row has feature version %g, and this Weft has version %d",
                      version, FEATURE_VERSION);
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        if (!fields[i].is_present)
            return refuse(reader, "there is no column '%s'", field_name(i));

    const char *stage = fields[STAGE].text ?: "";
    DumpRow row = {.profile = fields[PROFILE].text ?: "",
                   .module = fields[MODULE].text ?: "",
                   .count = (uint64_t)number_in(reader, fields, COUNT, 0, 1e18),
                   .llvm = number_in(reader, fields, LLVM, 0, 1),
                   .is_late = string_equals(stage, "late")};
    row.measured = row.count > 0 ? number_in(reader, fields, MEASURED, 0, 1) : -1;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        feature_values(&row.features)[i] =
            number_in(reader, fields, FIRST_FEATURE + i, -1e18, 1e18);
    if (!row.is_late && !string_equals(stage, "early"))
        refuse(reader, "the stage is '%.40s', not early or late; is the dump truncated?", stage);
    if (!reader->problem)
        reader->take(reader->context, &row);
    return !reader->problem;
}

typedef struct {
    Reader *reader;
    Text cells; /* of the row so far, each with its null */
    unsigned count;
    size_t unended; /* bytes since the last line ended, about */
    bool follows_return;
    const char *first_name, **row;
    unsigned width, cell_of_field[FIELD_COUNT]; /* counting from 1 */
} Table;

static void take_cell(void *bytes, size_t length, void *state) {
    Table *table = state;
    text_append_bytes(&table->cells, length > 0 ? bytes : "", length);
    text_append_bytes(&table->cells, "", 1);
    table->count++;
}

static void take_header(Table *table) {
    const char *name = table->cells.bytes;
    table->first_name = table->first_name ?: arena_strdup(table->reader->arena, name);
    table->width = table->count;
    memset(table->cell_of_field, 0, sizeof table->cell_of_field);
    for (unsigned cell = 1; cell <= table->count; cell++, name += strlen(name) + 1)
        for (unsigned field = 0; field < FIELD_COUNT; field++)
            if (string_equals(name, field_name(field)))
                table->cell_of_field[field] = cell;
    if (!table->cell_of_field[VERSION])
        refuse(table->reader, "this is not a dump: it needs a header of names with commas between, "
                              "feature_version among them, and no byte order mark");
    if (!table->cell_of_field[STAGE])
        refuse(table->reader, "the header has no column 'stage'; is the dump truncated?");
    table->row = NEW_ARRAY(table->reader->arena, const char *, table->width + 1);
}

static void take_values(Table *table) {
    const char *text = table->cells.bytes;
    for (unsigned cell = 1; cell <= table->width; cell++, text += strlen(text) + 1)
        table->row[cell] = text;
    Field fields[FIELD_COUNT];
    for (unsigned field = 0; field < FIELD_COUNT; field++)
        fields[field] =
            (Field){table->cell_of_field[field] > 0, table->row[table->cell_of_field[field]], 0};
    take_fields(table->reader, fields);
}

/* A header may come again, as in dumps joined by cat. */
static void end_line(int ending, void *state) {
    Table *table = state;
    Reader *reader = table->reader;
    if (reader->problem || table->cells.length == table->count) {
        /* It has only empty cells. */
    } else if (!table->first_name || string_equals(table->cells.bytes, table->first_name)) {
        take_header(table);
    } else if (table->count == table->width) {
        take_values(table);
    } else {
        refuse(reader,
               "this row has %u columns and the header has %u: the dump is truncated, "
               "or mixed from different kinds",
               table->count, table->width);
    }
    reader->position += !(ending == '\n' && table->follows_return && table->count == 0);
    table->follows_return = ending == '\r';
    table->cells.length = table->unended = 0;
    table->count = 0;
}

static void read_csv(Reader *reader) {
    Table table = {reader, .cells = text_new(reader->arena)};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    reader->position = 1;
    char bytes[BUFSIZ];
    for (size_t length;
         !reader->problem && (length = fread(bytes, 1, sizeof bytes, reader->file));) {
        table.unended += length;
        if (memchr(bytes, '\0', length) || table.unended > LINE_LIMIT ||
            csv_parse(&parser, bytes, length, take_cell, end_line, &table) != length)
            refuse(reader, "this is not a dump: it is not text, or a line is over %d MB",
                   LINE_LIMIT >> 20);
    }
    csv_fini(&parser, take_cell, end_line, &table);
    csv_free(&parser);
}

static int next_mark(FILE *file) {
    int byte;
    while (isspace(byte = getc(file))) {
    }
    return byte;
}

static void read_json_row(Reader *reader) {
    json_error_t error;
    json_t *object = json_loadf(reader->file, JSON_DISABLE_EOF_CHECK, &error);
    if (!object) {
        refuse(reader, "%s: %s", feof(reader->file) ? "the dump is truncated" : "invalid JSON",
               error.text);
        return;
    }
    Field fields[FIELD_COUNT];
    for (unsigned field = 0; field < FIELD_COUNT; field++) {
        json_t *value = json_object_get(object, field_name(field));
        fields[field] = (Field){value != NULL, json_string_value(value),
                                json_is_number(value) ? json_number_value(value) : NAN};
    }
    take_fields(reader, fields);
    json_decref(object);
}

/* The opening bracket has been read. Arrays may follow each other, as in dumps joined by cat. */
static void read_json(Reader *reader) {
    reader->unit = "row";
    int mark = '[';
    while (!reader->problem && (mark == '[' || mark == ',')) {
        int first = next_mark(reader->file);
        if (first != ']' || mark != '[') {
            ungetc(first, reader->file);
            reader->position++;
            read_json_row(reader);
            first = next_mark(reader->file);
        }
        if (first != ',' && first != ']')
            refuse(reader, "the dump is truncated: a comma or a closing bracket must follow");
        mark = first == ']' ? next_mark(reader->file) : first;
    }
    if (mark != EOF)
        refuse(reader, "the dump is mixed: something other than JSON follows");
}

const char *dump_read(Arena *arena, const char *path, RowTaker *take, void *context) {
    Reader reader = {arena, path, fopen(path, "re"), "line", .take = take, .context = context};
    if (!reader.file)
        return arena_format(arena, "cannot read '%s': %s", path, strerror(errno));
    int first = next_mark(reader.file);
    if (first == '[') {
        read_json(&reader);
    } else {
        ungetc(first, reader.file);
        read_csv(&reader);
    }
    if (ferror(reader.file))
        reader.problem = arena_format(arena, "cannot read '%s': %s", path, strerror(errno));
    fclose(reader.file);
    return reader.problem;
}
