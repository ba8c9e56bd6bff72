/* To suit any target, this calls nothing that takes a size_t, and keeps no pointer in memory. */
#include "recorder.h"

void *fopen(const char *path, const char *mode);
int fclose(void *file);
int ferror(void *file);
char *fgets(char *line, int size, void *file);
int fputs(const char *text, void *file);
int fputc(int byte, void *file);
int sprintf(char *text, const char *format, ...);
int sscanf(const char *text, const char *format, ...);
int rename(const char *from, const char *to);
int remove(const char *path);
int dprintf(int file, const char *format, ...);
void perror(const char *text);

/* A row is all zeros until it has been recorded in. Its least magnitude is then positive, and
 * negative once it has been written. */
enum { LOW, HIGH, LEAST, ROW_LENGTH, MAX_LINE = 1024 };

static void widen(double *row, double lo, double hi, double least) {
    int is_new = row[LEAST] == 0;
    if (is_new || lo < row[LOW])
        row[LOW] = lo;
    if (is_new || hi > row[HIGH])
        row[HIGH] = hi;
    least = least == 0 ? __builtin_inf() : least;
    if (is_new || least < row[LEAST])
        row[LEAST] = least;
}

__attribute__((noinline)) void weft_ranges_record(double value, double *row) {
    if (value - value == 0)
        widen(row, value, value, __builtin_fabs(value));
    else
        widen(row, -__builtin_inf(), __builtin_inf(), 0);
}

static int ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

/* What follows the first line of `start` in a line, which may be indented; or null. */
static const char *after(const char *line, const char *start) {
    while (*line == ' ' || *line == '\t')
        line++;
    for (; !ends_line(*start); start++)
        if (*line++ != *start)
            return 0;
    return line;
}

static const char *next_name(const char *name) {
    while (*name++ != '\n')
        continue;
    return name;
}

static void write_row(void *file, const char *name, double *row) {
    char numbers[3 * 32];
    if (row[LEAST] <= 0)
        return;
    sprintf(numbers, " %.9g %.9g %.9g\n", row[LOW], row[HIGH],
            row[LEAST] == __builtin_inf() ? 0 : row[LEAST]);
    for (char *at = numbers; *at; at++)
        *at = *at == ',' ? '.' : *at; /* whatever the program's locale */
    for (; *name != '\n'; name++)
        fputc(*name, file);
    fputs(numbers, file);
    row[LEAST] = -1;
}

/* Returns false if the line has nothing to add up with. */
static int add_line(void *file, const char *line, const char *names, double *rows) {
    for (; *names; names = next_name(names), rows += ROW_LENGTH) {
        const char *numbers = after(line, names);
        double lo, hi, least;
        char more;
        if (!numbers || *numbers != ' ' || rows[LEAST] <= 0 ||
            // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
            sscanf(numbers, "%lf %lf %lf %c", &lo, &hi, &least, &more) != 3)
            continue;
        widen(rows, lo, hi, least);
        write_row(file, names, rows);
        return 1;
    }
    return 0;
}

static void write_rest(void *file, const char *names, double *rows) {
    for (; *names; names = next_name(names), rows += ROW_LENGTH)
        write_row(file, names, rows);
}

/* Copies the old file but for this section, which is added to. Returns whether it was there. */
static int merge(void *old, void *file, const char *heading, const char *names, double *rows) {
    char line[MAX_LINE];
    int is_inside = 0, was_inside = 0, is_whole = 1;
    while (fgets(line, sizeof line, old)) {
        if (is_whole && after(line, "source ")) {
            if (is_inside)
                write_rest(file, names, rows);
            const char *rest = after(line, heading);
            is_inside = rest && ends_line(*rest);
            was_inside |= is_inside;
        }
        if (is_whole && is_inside && add_line(file, line, names, rows))
            continue;
        fputs(line, file);
        for (const char *at = line; *at; at++)
            is_whole = *at == '\n';
    }
    if (!is_whole)
        fputc('\n', file);
    return was_inside;
}

/* Whether a file may be added to. An empty one is started afresh. */
static int is_range_file(void *old, int *is_empty) {
    char line[MAX_LINE];
    while (fgets(line, sizeof line, old)) {
        const char *start = after(line, "\xef\xbb\xbf") ?: line;
        if (after(start, "#") || ends_line(*after(start, "")))
            continue;
        const char *rest = after(start, "weft-ranges 1");
        *is_empty = 0;
        return rest && (ends_line(*rest) || *rest == ' ');
    }
    return 1;
}

__attribute__((noinline)) void weft_ranges_write(const char *heading, const char *names,
                                                 double *rows, const char *path,
                                                 const char *draft) {
    void *old = fopen(path, "r");
    int is_empty = 1, may_write = !old || is_range_file(old, &is_empty);
    if (old)
        fclose(old);
    if (!may_write) {
        dprintf(2, "%s is no range file of version 1, so it is left as it is\n", path);
        return;
    }
    void *file = fopen(draft, "w");
    old = is_empty ? 0 : fopen(path, "r");
    int has_failed = !file || (!is_empty && !old);
    if (!has_failed) {
        if (is_empty)
            fputs("weft-ranges 1\n# what, where, least value, greatest value, least magnitude\n",
                  file);
        if (is_empty || !merge(old, file, heading, names, rows)) {
            fputs(heading, file);
            fputc('\n', file);
        }
        write_rest(file, names, rows);
        has_failed = ferror(file) || (old && ferror(old));
    }
    if (old)
        fclose(old);
    if ((file && fclose(file) != 0) || has_failed || rename(draft, path) != 0) {
        perror(path);
        remove(draft);
    }
}
