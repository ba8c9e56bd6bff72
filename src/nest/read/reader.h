/* What the files of this folder share. */
#pragma once

#include "nest/model/facts.h"
#include "nest/read/read.h"

typedef struct {
    LLVMValueRef phi;
    Place *place;
    Array *variable; /* shared by a web of phis */
} Merge;

struct Reader {
    Model *model;
    Arena *arena;
    Analyses *analyses;
    Map points;               /* of instructions */
    Map symbols;              /* values, to Polynomials */
    Map inductions;           /* phis, to Polynomials */
    Map fixed;                /* instructions, to whether they are */
    LLVMBasicBlockRef before; /* the block that enters the nest */
    ValueVec stores, loads_with_symbols, reloads;
    ValueVec merged_loads; /* that share a symbol with another */
    Facts pending;         /* what the polynomials read since the last commit rest on */
    unsigned budget;

    Map cells;         /* loads, and phis that mirror memory, to their Sites */
    VEC(Merge) merges; /* the other phis that carry values into, around or out of loops */
    Map temporaries;   /* values, to the Arrays that keep them */
    ValueVec anchored; /* calls that may set errno */
};

static inline Point point_of(const Reader *reader, LLVMValueRef inst) {
    return *(Point *)map_get(&reader->points, inst);
}

static inline Point end_of(Place *place) {
    return (Point){place, place->end};
}

static inline LLVMValueRef operand_of(const Reader *reader, LLVMValueRef inst, unsigned index) {
    return resolved(reader->model, LLVMGetOperand(inst, index));
}

static inline LLVMValueRef incoming_on(const Reader *reader, LLVMValueRef phi, const Place *edge) {
    return resolved(reader->model, ir_incoming_value(phi, edge->block));
}

/* shapes.c */
typedef enum { ERRNO_KEPT, ERRNO_DOMAIN, ERRNO_RANGE } ErrnoEffect;
ErrnoEffect errno_effect(Analyses *analyses, LLVMValueRef inst);
bool is_stored_to(const Reader *reader, LLVMValueRef load); /* as far as is plain to see */
unsigned dimension_of_stride(LLVMValueRef value); /* from a Fortran descriptor, from 1; or 0 */
bool is_transfer(LLVMValueRef inst);              /* a memset, a memcpy or a memmove */
LLVMBasicBlockRef exiting_block(Analyses *analyses, const IrLoop *loop); /* or null */
LLVMBasicBlockRef exit_of_loop(Analyses *analyses, const IrLoop *loop);

/* values.c. A fixed value is the same throughout the nest, and the guard can compute it. */
bool is_fixed(Reader *reader, LLVMValueRef value);
Polynomial symbol_for(Reader *reader, LLVMValueRef fixed);

/* A polynomial that equals an integer or a pointer, as seen from inside `loop`, modulo the range of
 * its type. */
Polynomial read_integer(Reader *reader, LLVMValueRef value, SourceLoop *loop);
Polynomial read_exactly(Reader *reader, LLVMValueRef value, SourceLoop *loop, bool is_signed);
Polynomial read_offset(Reader *reader, LLVMValueRef address, SourceLoop *loop); /* of a GEP */
Polynomial after_loops(Model *model, Polynomial a, SourceLoop *from, SourceLoop *to);

/* Assumes what is pending wherever the facts hold; or else drops it, and returns false. */
bool commit_pending(Reader *reader, Facts facts);

/* reloads.c. Nothing but stores, if those are allowed, comes between the instruction and the nest.
 */
bool is_just_before_nest(const Reader *reader, LLVMValueRef inst, bool allows_stores);
void find_reloads(Reader *reader, LLVMBasicBlockRef header);

/* rows.c */
Polynomial row_loaded_from(Reader *reader, LLVMValueRef load, Polynomial entry);
bool find_used_rows(Model *model, Array *array);

/* Each of these is a file, and a step. */
bool read_flow(Reader *reader, IrLoopVec run);
bool read_bounds(Reader *reader);
bool read_sites(Reader *reader);
bool find_subscripts(Reader *reader);
bool hold_loads(Reader *reader);
void sort_phis(Reader *reader);
bool build_statements(Reader *reader);
void find_homes(Model *model);

/* cells.c: a site at `point` for the element of an array that holds `value` there; or null. */
Site *cell_holding(Reader *reader, LLVMValueRef value, Point point);
bool find_mirrored_cell(Reader *reader, LLVMValueRef phi, Place *place);

/* phis.c: the variable that holds `value` at a point; or null. */
Array *variable_holding(Reader *reader, LLVMValueRef value, Point point);
bool variable_holds(Reader *reader, Array *variable, LLVMValueRef value, Point point);
Point point_of_copy(Merge merge, Place *edge);
