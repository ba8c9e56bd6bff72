/* A search: an innermost loop that steps through arrays until their elements tell it to stop.
 *
 * Nobody knows how long those arrays are. All that may be read of one is an aligned block that
 * holds an element which the source reads, so this finds what shows that of each block in turn.
 *
 * Elements are counted by position. The element that an array's furthest load reads in iteration i
 * is at position i * spacing, and its other loads read so many positions behind that. */
#pragma once

#include "depend/loops.h"
#include "search/progressions.h"
#include "support/map.h"

enum { MAX_SEARCHED = 3 };
static const int64_t LONGEST_SEARCH = INT64_C(1) << 56; /* iterations: more than memory holds */
enum { MAX_LAG = 2 }; /* iterations for which a phi may hand an element on */

typedef struct {
    Scev *start;     /* the address of position 0: a pointer, or else an integer */
    int64_t stride;  /* from one position to the next: an element's size, or its negative */
    unsigned trail;  /* how far behind it is read, at most */
    unsigned probes; /* iterations that must be seen to finish before a new block is read */
    bool is_guarded; /* all its loads are under conditions, which only their own lanes can show */
} Stream;

/* What a load reads. */
typedef struct {
    LLVMValueRef load;
    unsigned stream, behind;
    unsigned exits_ahead; /* that an iteration may take before it gets here */
    bool is_certain;      /* every iteration that finishes has made it */
} Element;

typedef struct Search {
    IrLoop *loop;
    VEC(LLVMBasicBlockRef) blocks; /* each after its predecessors */
    VEC(LLVMBasicBlockRef) exits;  /* those that data can make an iteration leave from */
    VEC(Stream) streams;           /* only the first may have a trail, and it is not guarded */
    VEC(Element) elements;
    unsigned spacing;
    unsigned pitch; /* between the positions that are tested: less, if an iteration was unrolled */

    /* Tests of counters, to the constants that they are for as many iterations as every one of
     * `counts` says. The streams are as described for as many as every one of `limits` says. */
    Map settled;
    ScevVec counts, limits;

    Map counters;            /* header phis, to their constant steps */
    ValueVec echoes;         /* those that follow from the elements of earlier iterations */
    ValueVec state;          /* all others */
    unsigned changing_state; /* of those: the others change only in an iteration that leaves */
    ValueVec stores;         /* to fixed addresses: only the last iteration's matter */
    unsigned work;           /* the instructions of an iteration, roughly */
} Search;

/* Null if the loop is no search. Loads that are not among the elements are from fixed addresses, or
 * else left for the caller to judge. */
Search *find_search(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop);

/* Null if the load is not among them. */
static inline const Element *element_of(const Search *search, LLVMValueRef load) {
    vec_each (element, search->elements)
        if (element.load == load)
            return &search->elements.items[element_index];
    return NULL;
}

/* Takes an iteration for so many `copies` of a shorter one, if its loads come in an order that
 * allows it. The caller has found the same `exits` in each. */
bool reroll_search(Evolution *evolution, Search *search, unsigned copies, unsigned exits);

static inline bool is_rerolled(const Search *search) {
    return search->pitch < search->spacing;
}
