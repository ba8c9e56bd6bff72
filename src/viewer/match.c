/* Functions are paired by name, then their loops by text: first those that read the same, wherever
 * they now stand, and then the edited ones, by the alignment that keeps the most in common. */
#include "viewer/match.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The loops that one file has in functions of one name. */
typedef struct Group {
    const char *function, *path;
    SourceLoopVec loops;
    bool is_paired;
} Group;
typedef VEC(Group *) GroupVec;

typedef struct {
    Arena *arena;
    Map pairs;
} Matching;

static int compare_by_function(const void *a, const void *b) {
    const SourceLoop *first = *(SourceLoop *const *)a, *second = *(SourceLoop *const *)b;
    return strcmp(first->function, second->function)
               ?: (int)first->file->index - (int)second->file->index
               ?: (int)first->line - (int)second->line ?: (int)first->column - (int)second->column;
}

static GroupVec groups_of(Arena *arena, const Project *project) {
    SourceLoopVec loops = {0};
    vec_each (file, project->files)
        vec_each (loop, file->loops)
            vec_push(arena, &loops, loop);
    if (loops.count > 0)
        qsort((void *)loops.items, loops.count, sizeof(SourceLoop *), compare_by_function);

    GroupVec groups = {0};
    vec_each (loop, loops) {
        const SourceLoop *before = loop_index > 0 ? loops.items[loop_index - 1] : NULL;
        if (!before || before->file != loop->file ||
            !string_equals(before->function, loop->function)) {
            vec_push(arena, &groups, NEW(arena, Group));
            *vec_last(groups) =
                (Group){.function = loop->function, .path = loop->file->identity.path};
        }
        vec_push(arena, &vec_last(groups)->loops, loop);
    }
    return groups;
}

static void pair(Matching *matching, SourceLoop *old, SourceLoop *new) {
    map_put(matching->arena, &matching->pairs, old, new);
    map_put(matching->arena, &matching->pairs, new, old);
}

static bool reads_the_same(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " \t\n");
        b += strspn(b, " \t\n");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static SourceLoopVec unpaired(const Matching *matching, SourceLoopVec loops) {
    SourceLoopVec left = {0};
    vec_each (loop, loops)
        if (!map_get(&matching->pairs, loop))
            vec_push(matching->arena, &left, loop);
    return left;
}

/* Among twins, the one that fared the same is the likelier: a loop may have been added beside it.
 */
static void pair_unchanged(Matching *matching, SourceLoopVec old, SourceLoopVec new,
                           bool needs_same_outcome) {
    unsigned first_free = 0;
    vec_each (loop, old) {
        while (first_free < new.count && map_get(&matching->pairs, new.items[first_free]))
            first_free++;
        for (unsigned i = first_free; *loop->excerpt && i < new.count; i++) {
            SourceLoop *other = new.items[i];
            if ((!needs_same_outcome || loop->outcome == other->outcome) &&
                reads_the_same(loop->excerpt, other->excerpt) &&
                !map_get(&matching->pairs, other)) {
                pair(matching, loop, other);
                break;
            }
        }
    }
}

/* The runs of three characters in a text, hashed into bits. */
enum { SKETCH_WORDS = 32 };
typedef struct {
    uint64_t bits[SKETCH_WORDS];
} Sketch;

static Sketch *sketches_of(Arena *arena, SourceLoopVec loops) {
    Sketch *sketches = NEW_ARRAY(arena, Sketch, loops.count);
    vec_each (loop, loops) {
        uint32_t run = 0;
        for (const unsigned char *at = (const unsigned char *)loop->excerpt; *at; at++) {
            if (isspace(*at))
                continue;
            run = (run << 8 | *at) & 0xFFFFFF;
            unsigned bit =
                (unsigned)(run * UINT64_C(0x9E3779B97F4A7C15) >> 40) % (SKETCH_WORDS * 64);
            sketches[loop_index].bits[bit / 64] |= UINT64_C(1) << bit % 64;
        }
    }
    return sketches;
}

/* From 0 to 100. Loops whose source could not be read are alike, and so pair up in order. */
static unsigned likeness(const Sketch *a, const Sketch *b) {
    enum { LEAST_ALIKE = 35 };
    unsigned shared = 0, total = 0;
    for (unsigned i = 0; i < SKETCH_WORDS; i++) {
        shared += __builtin_popcountll(a->bits[i] & b->bits[i]);
        total += __builtin_popcountll(a->bits[i]) + __builtin_popcountll(b->bits[i]);
    }
    unsigned percent = total ? 200 * shared / total : 100;
    return percent >= LEAST_ALIKE ? percent : 0;
}

static void pair_edited(Matching *matching, SourceLoopVec old, SourceLoopVec new) {
    enum { MAX_ALIGNED = 2000 };
    if (old.count > MAX_ALIGNED || new.count > MAX_ALIGNED) {
        for (unsigned i = 0; i < old.count && i < new.count; i++)
            pair(matching, old.items[i], new.items[i]);
        return;
    }
    Arena *arena = arena_new();
    const Sketch *was = sketches_of(arena, old), *is = sketches_of(arena, new);
    /* best[i][j] is the most likeness that the loops from i and from j on can have. */
    unsigned (*best)[new.count + 1] = arena_alloc(arena, old.count + 1, sizeof *best);
    for (unsigned i = old.count; i-- > 0;) {
        for (unsigned j = new.count; j-- > 0;) {
            unsigned paired = likeness(&was[i], &is[j]) + best[i + 1][j + 1];
            unsigned skipped = best[i + 1][j] > best[i][j + 1] ? best[i + 1][j] : best[i][j + 1];
            best[i][j] = paired > skipped ? paired : skipped;
        }
    }
    for (unsigned i = 0, j = 0; i < old.count && j < new.count;) {
        unsigned alike = likeness(&was[i], &is[j]);
        if (alike > 0 && best[i][j] == alike + best[i + 1][j + 1])
            pair(matching, old.items[i++], new.items[j++]);
        else if (best[i][j] == best[i + 1][j])
            i++;
        else
            j++;
    }
    arena_free(arena);
}

static void pair_groups(Matching *matching, Group *old, Group *new) {
    old->is_paired = new->is_paired = true;
    pair_unchanged(matching, old->loops, new->loops, true);
    pair_unchanged(matching, unpaired(matching, old->loops), unpaired(matching, new->loops), false);
    pair_edited(matching, unpaired(matching, old->loops), unpaired(matching, new->loops));
}

static size_t common_tail(const char *a, const char *b) {
    size_t first = strlen(a), second = strlen(b), length = 0;
    while (length < first && length < second && a[first - length - 1] == b[second - length - 1])
        length++;
    return length;
}

static bool has_same_file_name(const Group *a, const Group *b) {
    return string_equals(basename(a->path), basename(b->path));
}

/* Both lists are sorted by name. The builds may be in different folders, so paths count from their
 * ends. */
static void pair_by_name(Matching *matching, GroupVec old, GroupVec new, bool needs_file_name) {
    unsigned start = 0;
    vec_each (group, old) {
        while (start < new.count && strcmp(new.items[start]->function, group->function) < 0)
            start++;
        Group *best = NULL;
        for (unsigned i = start; !group->is_paired && i < new.count; i++) {
            Group *other = new.items[i];
            if (!string_equals(other->function, group->function))
                break;
            if (other->is_paired || (needs_file_name && !has_same_file_name(group, other)))
                continue;
            if (!best ||
                common_tail(group->path, other->path) > common_tail(group->path, best->path))
                best = other;
        }
        if (best)
            pair_groups(matching, group, best);
    }
}

static SourceLoopVec all_unpaired(const Matching *matching, GroupVec groups) {
    SourceLoopVec left = {0};
    vec_each (group, groups)
        vec_each (loop, group->loops)
            if (!map_get(&matching->pairs, loop))
                vec_push(matching->arena, &left, loop);
    return left;
}

Map match_loops(Arena *arena, const Project *old, const Project *new) {
    Matching matching = {.arena = arena};
    GroupVec was = groups_of(arena, old), is = groups_of(arena, new);
    pair_by_name(&matching, was, is, true);
    pair_by_name(&matching, was, is, false);
    /* What is left may be in a function that was renamed, or have moved to another. */
    pair_unchanged(&matching, all_unpaired(&matching, was), all_unpaired(&matching, is), true);
    pair_unchanged(&matching, all_unpaired(&matching, was), all_unpaired(&matching, is), false);
    return matching.pairs;
}
