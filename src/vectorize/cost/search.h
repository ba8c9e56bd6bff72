/* The ways to run a search, and what they cost. */
#pragma once

#include "search/search.h"
#include "vectorize/cost/candidates.h"

/* In no order. Refuses the plan if there are none. */
CandidateVec search_candidates(const Choices *choices);

/* A search takes its first steps as scalar code, and all of them if its bound is low. */
unsigned first_steps_of_search(const Plan *plan, Layout layout);
unsigned least_trips_of_search(const Plan *plan, Layout layout);

unsigned opening_steps(const Search *search); /* the very first, which are in no loop */

/* How far each of the two loops is unrolled. A light step would be slowed by counting it. */
unsigned steps_together(const Search *search);
unsigned windows_together(const Plan *plan, Layout layout);

/* Among the streams from number `first` on. */
unsigned most_probes(const Search *search, unsigned first);

bool has_constant_bound(const Plan *plan);
bool uses_counters(const Plan *plan); /* in its vectors */
