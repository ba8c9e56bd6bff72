/* Iterations run one by one, and each access is stamped with when it would have run in a vector:
 * site after site for all lanes at once, and inner loops trip after trip. Two accesses to a byte,
 * one of them a write, break the promise unless the earlier iteration's has the earlier stamp.
 *
 * Stamps lie in small pages, in hash tables. Once the window has left a page behind, all its stamps
 * are too old to count, so it serves for other addresses without being cleared. */
#include "shadow.h"

#include <stdbool.h>
#include <stddef.h>

/* There are no headers for a target that is not known yet. */
void *calloc(size_t count, size_t size);
void free(void *memory);
int dprintf(int file, const char *format, ...);
int fflush(void *stream);
int pause(void);
_Noreturn void _exit(int status); // NOLINT(bugprone-reserved-identifier)

#define INLINED __attribute__((always_inline))
#define APART __attribute__((noinline))

enum { STANDARD_ERROR = 2, PAGE_SIZE = 16, FIRST_CHAINS = 256, CHAINS_FOR_A_PAGE = 4 };

typedef struct {
    uint64_t clock;         /* 0 for no access */
    const WeftSite *access; /* the site itself or, if that is a call, one in a callee */
    uint32_t site, trips[WEFT_CHECK_DEPTH];
} Stamp;

typedef struct Page {
    uintptr_t number;
    uint64_t clock; /* of its latest stamp */
    struct Page *next;
    Stamp stamps[PAGE_SIZE];
} Page;

typedef struct {
    Page **chains, *unused;
    uint32_t mask; /* one less than the chains */
    uint32_t room; /* pages that may be added before the old ones are swept out */
} Table;

/* While the promise holds, the last write is also the one that a vector would do last. That is not
 * so for reads, so an overtaken one is kept as well. */
enum { WRITES, READS, OVERTAKEN_READS, TABLE_COUNT };

struct WeftShadow {
    WeftPromise promise;
    uint64_t clock, first_clock;
    uint32_t shift; /* from an address to the number of its grain */
    Table tables[TABLE_COUNT];
    Stamp call;
    uintptr_t stack; /* where the frames of that call begin */
};

/* Only one thread gets to speak. */
static void take_last_word(void) {
    static bool is_taken;
    while (__atomic_exchange_n(&is_taken, true, __ATOMIC_RELAXED))
        pause();
    fflush(NULL);
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory)
        return memory;
    take_last_word();
    dprintf(STANDARD_ERROR, "weft: -fweft-check-directives has run out of memory\n");
    _exit(2);
}

static void tell(const WeftShadow *shadow, uint64_t clock, const WeftSite *access,
                 const char *ending) {
    dprintf(STANDARD_ERROR, "%s: note: iteration %llu %s %s%s\n", access->place,
            (unsigned long long)(clock - shadow->first_clock),
            access->is_write ? "writes" : "reads", access->what, ending);
}

static _Noreturn void fail(const WeftShadow *shadow, const Stamp *earlier, const Stamp *now) {
    take_last_word();
    dprintf(STANDARD_ERROR, "%s: error: the promise of `%s` is false\n", shadow->promise.place,
            shadow->promise.directive);
    tell(shadow, earlier->clock, earlier->access, "");
    tell(shadow, now->clock, now->access, ": the same memory, which a vector may reach here first");
    _exit(1);
}

/* Order */

static bool is_recent(const WeftShadow *shadow, uint64_t clock) {
    return shadow->clock - clock < shadow->promise.window;
}

/* Whether the access is recent, but not of this iteration. */
static bool is_of_other_lane(const WeftShadow *shadow, const Stamp *stamp) {
    return shadow->clock - stamp->clock - 1 < shadow->promise.window - 1;
}

INLINED static bool runs_before(const WeftShadow *shadow, const Stamp *a, const Stamp *b) {
    const WeftSite *first = &shadow->promise.sites[a->site];
    const WeftSite *second = &shadow->promise.sites[b->site];
    for (int i = 0; i < WEFT_CHECK_DEPTH && second->loops[i] && first->loops[i] == second->loops[i];
         i++)
        if (a->trips[i] != b->trips[i])
            return a->trips[i] < b->trips[i];
    if (a->site != b->site || a->access == first)
        return a->site < b->site;
    bool may_be_vectors = first->function && a->access->function == first->function &&
                          b->access->function == first->function;
    return may_be_vectors ? a->access < b->access : a->clock < b->clock;
}

APART static void check_pair(const WeftShadow *shadow, const Stamp *earlier, const Stamp *now) {
    uint32_t excuse = shadow->promise.sites[now->site].excuse;
    if (!runs_before(shadow, earlier, now) &&
        (excuse == 0 || excuse != shadow->promise.sites[earlier->site].excuse))
        fail(shadow, earlier, now);
}

/* Tables */

static Page **chain_of(const Table *table, uintptr_t number) {
    return &table->chains[number * 0x9E3779B97F4A7C15 >> 32 & table->mask];
}

static void push(Page **list, Page *page) {
    page->next = *list;
    *list = page;
}

static Page *pop(Page **list) {
    Page *page = *list;
    if (page)
        *list = page->next;
    return page;
}

/* Sweeps out the pages that the window has left behind, and grows if that frees too few. */
static void make_room(const WeftShadow *shadow, Table *table) {
    Page *kept = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i <= table->mask; i++) {
        for (Page *page; (page = pop(&table->chains[i]));) {
            count += is_recent(shadow, page->clock);
            push(is_recent(shadow, page->clock) ? &kept : &table->unused, page);
        }
    }
    if (count > table->mask / CHAINS_FOR_A_PAGE / 2) {
        table->mask = 2 * table->mask + 1;
        free((void *)table->chains);
        table->chains = (Page **)allocate((size_t)table->mask + 1, sizeof(Page *));
    }
    table->room = table->mask / CHAINS_FOR_A_PAGE - count;
    for (Page *page; (page = pop(&kept));)
        push(chain_of(table, page->number), page);
}

APART static Page *add_page(const WeftShadow *shadow, Table *table, uintptr_t number) {
    if (table->room == 0)
        make_room(shadow, table);
    table->room--;
    Page *page = pop(&table->unused) ?: allocate(1, sizeof(Page));
    page->number = number;
    push(chain_of(table, number), page);
    return page;
}

INLINED static Page *find_page(const Table *table, uintptr_t number) {
    Page *page = *chain_of(table, number);
    while (page && page->number != number)
        page = page->next;
    return page;
}

INLINED static Stamp *find_stamp(const Table *table, uintptr_t grain) {
    Page *page = find_page(table, grain / PAGE_SIZE);
    return page ? &page->stamps[grain % PAGE_SIZE] : NULL;
}

INLINED static Stamp *stamp_to_set(WeftShadow *shadow, Table *table, uintptr_t grain) {
    Page *page = find_page(table, grain / PAGE_SIZE) ?: add_page(shadow, table, grain / PAGE_SIZE);
    page->clock = shadow->clock;
    return &page->stamps[grain % PAGE_SIZE];
}

/* Accesses */

INLINED static void see(const WeftShadow *shadow, const Stamp *earlier, unsigned count, Stamp now) {
    for (unsigned i = 0; earlier && i < count; i++)
        if (is_of_other_lane(shadow, &earlier[i]))
            check_pair(shadow, &earlier[i], (Stamp[]){now});
}

INLINED static void keep_if_overtaken(WeftShadow *shadow, uintptr_t grain, const Stamp *read,
                                      const Stamp *now) {
    if (!runs_before(shadow, now, read))
        return;
    Stamp *kept = stamp_to_set(shadow, &shadow->tables[OVERTAKEN_READS], grain);
    if (!is_recent(shadow, kept->clock) || !runs_before(shadow, read, kept))
        *kept = *read;
}

/* The grains lie in one page. */
INLINED static void touch(WeftShadow *shadow, uintptr_t grain, unsigned count, uint32_t duties,
                          Stamp now) {
    Table *tables = shadow->tables;
    if (duties & WEFT_NOTES_WRITE) {
        Stamp *writes = stamp_to_set(shadow, &tables[WRITES], grain);
        see(shadow, writes, count, now);
        for (unsigned i = 0; i < count; i++)
            writes[i] = now;
    } else if (duties & WEFT_SEES_WRITES) {
        see(shadow, find_stamp(&tables[WRITES], grain), count, now);
    }
    if (duties & WEFT_SEES_READS) {
        see(shadow, find_stamp(&tables[READS], grain), count, now);
        see(shadow, find_stamp(&tables[OVERTAKEN_READS], grain), count, now);
    }
    Stamp *reads = duties & WEFT_NOTES_READ ? stamp_to_set(shadow, &tables[READS], grain) : NULL;
    for (unsigned i = 0; reads && i < count; i++) {
        if (is_of_other_lane(shadow, &reads[i]))
            keep_if_overtaken(shadow, grain + i, &reads[i], (Stamp[]){now});
        reads[i] = now;
    }
}

INLINED static void touch_range(WeftShadow *shadow, uintptr_t start, uint64_t size, uint32_t duties,
                                Stamp now) {
    uintptr_t end = ((start + size - 1) >> shadow->shift) + 1;
    for (uintptr_t grain = start >> shadow->shift, next; grain < end; grain = next) {
        next = (grain / PAGE_SIZE + 1) * PAGE_SIZE;
        touch(shadow, grain, (unsigned)((next < end ? next : end) - grain), duties, now);
    }
}

INLINED static Stamp stamp_of(const WeftShadow *shadow, uint64_t site_and_trip,
                              uint64_t other_trips) {
    uint32_t site = (uint32_t)site_and_trip;
    return (Stamp){shadow->clock,
                   &shadow->promise.sites[site],
                   site,
                   {site_and_trip >> 32, (uint32_t)other_trips, other_trips >> 32}};
}

/* Two functions for each set of duties, so that the usual one saves few registers. */
#define TOUCHER(name, duties)                                                                      \
    APART static void name##_of_many(WeftShadow *shadow, uintptr_t start, uint64_t size,           \
                                     uint64_t first, uint64_t second) {                            \
        touch_range(shadow, start, size, duties, stamp_of(shadow, first, second));                 \
    }                                                                                              \
    APART static void name(WeftShadow *shadow, uintptr_t start, uint64_t size, uint64_t first,     \
                           uint64_t second) {                                                      \
        if ((start ^ (start + size - 1)) >> shadow->shift)                                         \
            name##_of_many(shadow, start, size, first, second);                                    \
        else                                                                                       \
            touch(shadow, start >> shadow->shift, 1, duties, stamp_of(shadow, first, second));     \
    }

TOUCHER(early_read, WEFT_SEES_WRITES)
TOUCHER(late_read, WEFT_NOTES_READ)
TOUCHER(any_read, WEFT_SEES_WRITES | WEFT_NOTES_READ)
TOUCHER(late_write, WEFT_NOTES_WRITE)
TOUCHER(any_write, WEFT_NOTES_WRITE | WEFT_SEES_READS)

/* Once this is inlined, the duties are a constant. */
INLINED void weft_check_access(WeftShadow *shadow, const void *address, uint64_t size,
                               uint32_t duties, uint32_t site, uint32_t outer_trip,
                               uint32_t middle_trip, uint32_t inner_trip) {
    uintptr_t start = (uintptr_t)address;
    uint64_t first = (uint64_t)outer_trip << 32 | site;
    uint64_t second = (uint64_t)inner_trip << 32 | middle_trip;
    if (size == 0 || duties == 0)
        return;
    if (duties == WEFT_SEES_WRITES)
        early_read(shadow, start, size, first, second);
    else if (duties == WEFT_NOTES_READ)
        late_read(shadow, start, size, first, second);
    else if (duties == WEFT_NOTES_WRITE)
        late_write(shadow, start, size, first, second);
    else if (duties & WEFT_NOTES_WRITE)
        any_write(shadow, start, size, first, second);
    else
        any_read(shadow, start, size, first, second);
}

static void forget_all(WeftShadow *shadow) {
    shadow->clock += WEFT_CHECK_MAX_WINDOW;
    shadow->first_clock += WEFT_CHECK_MAX_WINDOW;
}

APART void weft_check_call(WeftShadow *shadow, uint32_t site, uint32_t outer_trip,
                           uint32_t middle_trip, uint32_t inner_trip) {
    shadow->call = (Stamp){.site = site, .trips = {outer_trip, middle_trip, inner_trip}};
    shadow->stack = (uintptr_t)__builtin_frame_address(0);
}

APART static void touch_in_callee(WeftShadow *shadow, uintptr_t start, uint64_t size,
                                  const WeftSite *access) {
    if (size == 0 || (start < shadow->stack && start >= (uintptr_t)__builtin_frame_address(0)))
        return;
    /* The loop's grain knows nothing of callees. A finer one nearly always shows at the start. */
    uint32_t shift = (uint32_t)__builtin_ctzll(start | size);
    if (shift < shadow->shift) {
        shadow->shift = shift;
        forget_all(shadow);
    }
    Stamp now = shadow->call;
    now.clock = shadow->clock;
    now.access = access;
    touch_range(shadow, start, size,
                access->is_write ? WEFT_NOTES_WRITE | WEFT_SEES_READS
                                 : WEFT_NOTES_READ | WEFT_SEES_WRITES,
                now);
}

INLINED void weft_check_callee_access(WeftShadow *caller, const void *address, uint64_t size,
                                      const WeftSite *access) {
    if (__builtin_expect(caller != NULL, false))
        touch_in_callee(caller, (uintptr_t)address, size, access);
}

static void clear_stamps(Page *page, uintptr_t first, uintptr_t last) {
    for (uintptr_t i = 0; page && i < PAGE_SIZE; i++)
        if (page->number * PAGE_SIZE + i - first <= last - first)
            page->stamps[i].clock = 0;
}

static void clear_grains(const Table *table, uintptr_t first, uintptr_t last) {
    if ((last - first) / PAGE_SIZE <= table->mask) {
        for (uintptr_t number = first / PAGE_SIZE; number <= last / PAGE_SIZE; number++)
            clear_stamps(find_page(table, number), first, last);
        return;
    }
    for (uint32_t i = 0; i <= table->mask; i++)
        for (Page *page = table->chains[i]; page; page = page->next)
            clear_stamps(page, first, last);
}

APART void weft_check_renew(WeftShadow *shadow, const void *address, uint64_t size) {
    uintptr_t start = (uintptr_t)address;
    for (int i = 0; shadow && size > 0 && i < TABLE_COUNT; i++)
        clear_grains(&shadow->tables[i], start >> shadow->shift,
                     (start + size - 1) >> shadow->shift);
}

/* Runs */

/* A short loop would spend most of its time on making a shadow, so a small one is handed on. */
static WeftShadow *spare;

APART static WeftShadow *begin(const WeftPromise *promise) {
    WeftShadow *shadow = __atomic_exchange_n(&spare, NULL, __ATOMIC_ACQ_REL);
    if (!shadow) {
        shadow = allocate(1, sizeof(WeftShadow));
        for (int i = 0; i < TABLE_COUNT; i++)
            shadow->tables[i] = (Table){(Page **)allocate(FIRST_CHAINS, sizeof(Page *)), NULL,
                                        FIRST_CHAINS - 1, FIRST_CHAINS / CHAINS_FOR_A_PAGE};
    }
    shadow->promise = *promise;
    shadow->shift = (uint32_t)__builtin_ctz(promise->grain);
    shadow->first_clock = shadow->clock;
    forget_all(shadow);
    return shadow;
}

INLINED WeftShadow *weft_check_iteration(WeftShadow *shadow, const WeftPromise *promise) {
    if (!shadow)
        return begin(promise);
    shadow->clock++;
    return shadow;
}

static void free_pages(Page *list) {
    for (Page *page; (page = pop(&list));)
        free(page);
}

static bool is_small(const WeftShadow *shadow) {
    enum { MAX_SPARE_CHAINS = 16384 };
    uint32_t masks = 0;
    for (int i = 0; i < TABLE_COUNT; i++)
        masks |= shadow->tables[i].mask;
    return masks < MAX_SPARE_CHAINS;
}

APART void weft_check_end(WeftShadow *shadow) {
    if (shadow && is_small(shadow))
        shadow = __atomic_exchange_n(&spare, shadow, __ATOMIC_ACQ_REL);
    if (!shadow)
        return;
    for (Table *table = shadow->tables; table < shadow->tables + TABLE_COUNT; table++) {
        for (uint32_t i = 0; i <= table->mask; i++)
            free_pages(table->chains[i]);
        free_pages(table->unused);
        free((void *)table->chains);
    }
    free(shadow);
}
