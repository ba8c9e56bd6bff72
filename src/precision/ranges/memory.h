/* Reading and writing the memory of the current path. */
#pragma once

#include "precision/ranges/analysis.h"

enum { MAX_EXACT_OFFSET = 1 << 16 };

/* The hull of all that a cell holds. */
Value all_elements(const Analysis *analysis, const Cell *cell);

/* The slot of the element at a known address, or zero. */
unsigned element_slot(Analysis *analysis, const Value *address, Cell **cell);

bool may_reach(const Value *address, const Cell *cell);
void record_contents(const Analysis *analysis, Cell *cell, Bounds bounds);
Value read_at(Analysis *analysis, const CellVec *cells, const Value *address);
void write_element(Analysis *analysis, unsigned index, Cell *cell, const Value *value);

/* Any of the cell's elements may get the value. */
void write_cell(Analysis *analysis, Cell *cell, const Value *value);

/* The original program may not make this write, or may make it elsewhere. */
Value as_written(Analysis *analysis, Value value, const Value *address);

void write_at(Analysis *analysis, const CellVec *cells, const Value *address, Value value);
void reset_object(Analysis *analysis, const Object *object);
