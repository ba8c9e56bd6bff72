/* Code that finds, ahead of an iteration, how long the segment is that starts with it. */
#pragma once

#include "vectorize/steady/motion.h"

typedef struct {
    Motions *motions;
    LLVMBuilderRef builder;
    Map state;          /* each phi of the header to its value in that iteration */
    Map firsts;         /* a value to what it is in the segment's first iteration */
    ValueVec assumed;   /* those of them that the segment must compute in closed form */
    Map starts;         /* a Cell to what it holds as the segment starts */
    LLVMValueRef holds; /* whether all assumptions do in that iteration */
    LLVMValueRef last;  /* the last iteration for which they are then sure to, counted from 0 */
    ValueVec unproved;  /* phis and loads whose guesses have yet to be tested */
} Measure;

Measure start_measure(Motions *motions, LLVMBuilderRef builder, ValueVec phis, ValueVec state);

/* These two shorten the segment: to where a value keeps its motion, or the loop goes on. */
void follow(Measure *measure, LLVMValueRef value);
void stay_in_loop(Measure *measure);

/* Its iterations, as 64 bits, by all that has been asked so far. It may be 0. */
LLVMValueRef build_length(Measure *measure);

/* What a value that has been followed is after so many iterations. */
LLVMValueRef build_moved(const Measure *measure, LLVMValueRef value, LLVMValueRef iterations);
