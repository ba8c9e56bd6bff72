/* Which loop each instruction of the finished code belongs to. */
#pragma once

#include "report/emit/collect.h"

/* Notes the function's runs in the tracker, each with its loop. It must have had its last census.
 */
void place_machine_code(Tracker *tracker, KnownFunction *known, const MachineRun *runs,
                        unsigned count);

/* Adds a remark with the instructions, spills and reloads of each loop. */
void count_machine_code(const KnownFunction *known);

/* Writes the collector's unit, and the addresses of its loops, into the object. Fails unless that
 * is ELF. */
bool embed_report(Collector *collector, LLVMModuleRef module, ObjectWriter *object);
