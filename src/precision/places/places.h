/* Which memory each access may touch, and what is known of that memory. */
#pragma once

#include "precision/program/program.h"

static const char is_external[] = "code outside this compilation can reach it";
static const char is_punned[] = "it is reached through a union or a cast";

void find_places(Program *program);
void merge_storage(Program *program, Cell *a, Cell *b);
void collect_storages(Program *program);
void apply_claims(Program *program);

/* Works out which accesses threads make in no known order, and how often. */
void openmp_find_sites(Program *program);

/* Objects that share pointers, and so must all have their layout changed or all keep it. */
typedef struct {
    VEC(Object *) objects;
    bool can_pack;
} Family;
typedef VEC(Family *) FamilyVec;
FamilyVec find_families(Program *program);
