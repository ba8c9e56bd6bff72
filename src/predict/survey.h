/* Facts about a module's blocks, loops and memory, gathered in time linear in its size, so that
 * describing any one branch is quick. */
#pragma once

#include "bridge/loops.h"
#include "predict/callees.h"
#include "support/vec.h"

/* No search along uses, stores, dominators or jumps takes more steps than this. */
enum { SEARCH_LIMIT = 24 };

typedef VEC(LLVMValueRef) ValueVec;

typedef struct {
    unsigned size, loads, stores, flags, arithmetic, calls, loops, strings;
} Tally;

/* What lies between a block's start and the end of its iteration, or else of the call. */
typedef struct {
    double shortest, usual, calls;   /* instructions, instructions and calls */
    double trouble, upkeep, leaving; /* chances */
} Outlook;

typedef struct LoopFacts LoopFacts;
typedef struct BlockFacts BlockFacts;

struct LoopFacts {
    IrLoop *loop;
    LoopFacts *parent;
    BlockFacts *header;
    Tally tally;
    unsigned depth, exits;
    bool is_counted;
};

struct BlockFacts {
    LLVMBasicBlockRef block;
    LLVMValueRef terminator;
    BlockFacts *dominator;
    LoopFacts *loop;   /* the innermost, or null */
    unsigned position; /* in the function's own order, which follows the source */
    unsigned rank;     /* in reverse postorder, from 1; 0 if unreachable */
    unsigned entries, forward_entries, depth;
    CallKind callee;   /* the greatest */
    LLVMValueRef call; /* of that kind */
    Tally own, dominated;
    Outlook outlook;
};

/* A global variable, or a field of some type. */
typedef struct {
    unsigned loads, stores, constant_stores; /* in the module */
    LLVMValueRef function;                   /* the one that `local_stores` is about */
    ValueVec local_stores;
    ValueVec stored; /* the first few values, in the module */
} Place;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Map callees, places, facts;
    Map returns;       /* a function's last return instruction */
    StringVec unknown; /* values that the table has no code for, each as "feature value" */

    /* The function surveyed last. */
    LLVMValueRef function;
    VEC(BlockFacts *) blocks; /* the reachable ones, in reverse postorder */
} Survey;

Survey survey_module(Arena *arena, LLVMModuleRef module, Analyses *analyses);
void survey_function(Survey *survey, LLVMValueRef function);

BlockFacts *block_facts(const Survey *survey, LLVMBasicBlockRef block);
BlockFacts *successor_facts(const Survey *survey, const BlockFacts *from, unsigned index);
bool lies_in_loop(const BlockFacts *block, const LoopFacts *loop);
bool heads_loop(const BlockFacts *block);
Outlook outlook_along(const BlockFacts *from, const BlockFacts *to);

/* The place that a load or store touches, or null. */
Place *memory_place(Survey *survey, LLVMValueRef access);

/* The address with all offsets taken off. */
LLVMValueRef without_offsets(LLVMValueRef address);

/* Up to SEARCH_LIMIT; 0 for a constant that is no global. */
unsigned limited_use_count(LLVMValueRef value);

void note_unknown(Survey *survey, const char *feature, const char *value);
