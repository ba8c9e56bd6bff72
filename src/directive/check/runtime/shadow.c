/* Iterations run one by one, and each access is stamped with when it would have run in a vector:
 * site after site for all lanes at once, and inner loops trip after trip. Two accesses to a byte,
 * one of them a write, break the promise unless the earlier iteration's has the earlier stamp. */
#include "shadow.h"

#include <stdbool.h>
#include <stddef.h>

/* There are no headers for a target that is not known yet. */
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void free(void *memory);
int dprintf(int file, const char *format, ...);
int fflush(void *stream);
int pause(void);
_Noreturn void _exit(int status); // NOLINT(bugprone-reserved-identifier)

enum { STANDARD_ERROR = 2, FIRST_CAPACITY = 64, CHAINS_FOR_A_CELL = 4 };

typedef struct {
    uint64_t clock; /* 0 for no access */
    uint32_t site, trips[WEFT_CHECK_DEPTH];
} Stamp;

/* While the promise holds, the last write is also the one that a vector would do last. That is not
 * so for reads, so an overtaken one is kept as well. */
typedef struct {
    uintptr_t address;
    uint32_t next; /* in its chain, from 1 */
    Stamp write, read, overtaken_read;
} Cell;

struct WeftShadow {
    WeftPromise promise;
    uint64_t clock; /* the iteration plus the window, so that 0 is always too old to count */
    Cell *cells;
    uint32_t *chains;
    uint32_t count, capacity; /* of cells; the capacity is a power of two */
};

/* Only one thread gets to speak. */
static void take_last_word(void) {
    static bool is_taken;
    while (__atomic_exchange_n(&is_taken, true, __ATOMIC_RELAXED))
        pause();
    fflush(NULL);
}

static void *granted(void *memory) {
    if (memory)
        return memory;
    take_last_word();
    dprintf(STANDARD_ERROR, "weft: -fweft-check-directives has run out of memory\n");
    _exit(2);
}

static void tell(const WeftShadow *shadow, const Stamp *stamp, const char *ending) {
    const WeftSite *site = &shadow->promise.sites[stamp->site];
    dprintf(STANDARD_ERROR, "%s: note: iteration %llu %s %s%s\n", site->place,
            (unsigned long long)(stamp->clock - shadow->promise.window),
            site->is_write ? "writes" : "reads", site->what, ending);
}

__attribute__((cold, noinline)) static _Noreturn void fail(const WeftShadow *shadow,
                                                           const Stamp *earlier, uint32_t site) {
    take_last_word();
    dprintf(STANDARD_ERROR, "%s: error: the promise of `%s` is false\n", shadow->promise.place,
            shadow->promise.directive);
    tell(shadow, earlier, "");
    tell(shadow, &(Stamp){shadow->clock, site, {0}},
         ": the same memory, which a vector may reach here first");
    _exit(1);
}

static bool is_recent(const WeftShadow *shadow, const Stamp *stamp) {
    return shadow->clock - stamp->clock < shadow->promise.window;
}

__attribute__((always_inline)) static bool runs_before(const WeftShadow *shadow, const Stamp *a,
                                                       const Stamp *b) {
    const WeftSite *first = &shadow->promise.sites[a->site];
    const WeftSite *second = &shadow->promise.sites[b->site];
    for (int i = 0; i < WEFT_CHECK_DEPTH && second->loops[i] && first->loops[i] == second->loops[i];
         i++)
        if (a->trips[i] != b->trips[i])
            return a->trips[i] < b->trips[i];
    return a->site < b->site;
}

/* Whether the access is recent, but not of this iteration. */
static bool is_of_other_lane(const WeftShadow *shadow, const Stamp *stamp) {
    return shadow->clock - stamp->clock - 1 < shadow->promise.window - 1;
}

__attribute__((always_inline)) static void check_pair(const WeftShadow *shadow,
                                                      const Stamp *earlier, const Stamp *now) {
    if (!is_of_other_lane(shadow, earlier) || runs_before(shadow, earlier, now))
        return;
    uint32_t excuse = shadow->promise.sites[now->site].excuse;
    if (excuse == 0 || excuse != shadow->promise.sites[earlier->site].excuse)
        fail(shadow, earlier, now->site);
}

/* Neighbours in memory get neighbouring chains, which suits the caches and the branch predictor. */
static uint32_t *chain_of(const WeftShadow *shadow, uintptr_t address) {
    enum { BITS_OF_NEIGHBOURS = 8 };
    uintptr_t element = address >> __builtin_ctz(shadow->promise.grain);
    uintptr_t scrambled = (element >> BITS_OF_NEIGHBOURS) * 0x9E3779B97F4A7C15 >> 32;
    return &shadow->chains[(scrambled + element) & (CHAINS_FOR_A_CELL * shadow->capacity - 1)];
}

static void link_cell(WeftShadow *shadow, uint32_t index) {
    uint32_t *chain = chain_of(shadow, shadow->cells[index].address);
    shadow->cells[index].next = *chain;
    *chain = index + 1;
}

/* Drops the cells that the window has left behind, and grows if that frees too few. */
__attribute__((noinline)) static void make_room(WeftShadow *shadow) {
    uint32_t kept = 0;
    for (const Cell *cell = shadow->cells; cell < shadow->cells + shadow->count; cell++)
        if (is_recent(shadow, &cell->write) || is_recent(shadow, &cell->read))
            shadow->cells[kept++] = *cell;
    shadow->count = kept;
    if (kept >= shadow->capacity / 3) {
        shadow->capacity = shadow->capacity ? 2 * shadow->capacity : FIRST_CAPACITY;
        shadow->cells = granted(realloc(shadow->cells, shadow->capacity * sizeof(Cell)));
    }
    free(shadow->chains);
    shadow->chains = granted(calloc(shadow->capacity, CHAINS_FOR_A_CELL * sizeof *shadow->chains));
    for (uint32_t i = 0; i < kept; i++)
        link_cell(shadow, i);
}

static Cell *find_cell(const WeftShadow *shadow, uintptr_t address) {
    uint32_t link = *chain_of(shadow, address);
    while (link && shadow->cells[link - 1].address != address)
        link = shadow->cells[link - 1].next;
    return link ? &shadow->cells[link - 1] : NULL;
}

static void clear_cell(Cell *cell) {
    cell->write.clock = cell->read.clock = cell->overtaken_read.clock = 0;
}

static Cell *new_cell(WeftShadow *shadow, uintptr_t address) {
    if (shadow->count == shadow->capacity)
        make_room(shadow);
    Cell *cell = &shadow->cells[shadow->count];
    cell->address = address;
    clear_cell(cell);
    link_cell(shadow, shadow->count++);
    return cell;
}

__attribute__((always_inline)) static void note_read(const WeftShadow *shadow, Cell *cell,
                                                     const Stamp *now) {
    if (is_of_other_lane(shadow, &cell->read) && runs_before(shadow, now, &cell->read) &&
        !(is_recent(shadow, &cell->overtaken_read) &&
          runs_before(shadow, &cell->read, &cell->overtaken_read)))
        cell->overtaken_read = cell->read;
    cell->read = *now;
}

__attribute__((always_inline)) static void note_write(const WeftShadow *shadow, Cell *cell,
                                                      const Stamp *now) {
    check_pair(shadow, &cell->read, now);
    check_pair(shadow, &cell->overtaken_read, now);
    cell->write = *now;
}

__attribute__((noinline)) void weft_check_access(WeftShadow **variable, const void *address,
                                                 uint64_t size, uint32_t site, uint32_t outer_trip,
                                                 uint32_t middle_trip, uint32_t inner_trip) {
    WeftShadow *shadow = *variable;
    Stamp now = {shadow->clock, site, {outer_trip, middle_trip, inner_trip}};
    uintptr_t start = (uintptr_t)address;
    for (uintptr_t at = start; at - start < size; at += shadow->promise.grain) {
        Cell *cell = find_cell(shadow, at) ?: new_cell(shadow, at);
        check_pair(shadow, &cell->write, &now);
        if (shadow->promise.sites[site].is_write)
            note_write(shadow, cell, &now);
        else
            note_read(shadow, cell, &now);
    }
}

__attribute__((noinline)) void weft_check_renew(WeftShadow **variable, const void *address,
                                                uint64_t size) {
    WeftShadow *shadow = *variable;
    uintptr_t start = (uintptr_t)address;
    if (size / shadow->promise.grain > shadow->count) {
        for (Cell *cell = shadow->cells; cell < shadow->cells + shadow->count; cell++)
            if (cell->address - start < size)
                clear_cell(cell);
        return;
    }
    for (uintptr_t at = start; at - start < size; at += shadow->promise.grain) {
        Cell *cell = find_cell(shadow, at);
        if (cell)
            clear_cell(cell);
    }
}

void weft_check_iteration(WeftShadow **variable, const WeftPromise *promise) {
    if (*variable) {
        (*variable)->clock++;
        return;
    }
    *variable = granted(calloc(1, sizeof(WeftShadow)));
    **variable = (WeftShadow){.promise = *promise, .clock = promise->window};
    make_room(*variable);
}

void weft_check_end(WeftShadow **variable) {
    if (!*variable)
        return;
    free((*variable)->cells);
    free((*variable)->chains);
    free(*variable);
    *variable = NULL;
}
