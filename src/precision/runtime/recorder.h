/* What a program calls under -fprecision-profile-generate. Like the kernels, it is portable
 * bitcode.
 */
#pragma once

/* A row is three doubles: the least value, the greatest, and the least magnitude. */
void weft_ranges_record(double value, double *row);

/* Adds one source file's rows to the range file at `path`, by way of the file `draft`. `heading` is
 * its `source` line, and `names` has a line for each row. */
void weft_ranges_write(const char *heading, const char *names, double *rows, const char *path,
                       const char *draft);
