/* The fixed-point routines that tuned programs call. They are built to portable bitcode and copied
 * into each module that needs them, so nothing has to be linked.
 *
 * A number travels as an int64_t. `is_wide` says whether it needs more than 32 bits; it and the
 * fraction counts are constants at every call, so the general case folds away. A result that is too
 * large saturates. Below, Qn is a number with n fraction bits. */
#pragma once

#include <stdint.h>

/* No routine is further off than this, plus one unit in the last place of its result. The bound is
 * relative for exp2, and absolute for the others. */
#define KERNEL_ERROR 0x1p-26

/* The relative bound of divide and sqrt. They are exact wherever a float would be. */
#define ROUNDED_ERROR (0x1p-24 + KERNEL_ERROR)

/* Toward zero. A NaN saturates, as an infinity does. */
int64_t weft_fixed_from_float(uint32_t bits, int fraction, int is_wide);
int64_t weft_fixed_from_double(uint64_t bits, int fraction, int is_wide);

/* The same, in fewer steps. It saturates at the float whose bits are `most`, which must fit. */
int32_t weft_fixed_from_float_within(uint32_t bits, uint32_t most, int fraction);

/* To nearest. The result must be zero or a normal number. */
uint32_t weft_fixed_to_float(int64_t x, int fraction, int is_wide);
uint64_t weft_fixed_to_double(int64_t x, int fraction, int is_wide);

/* a / b * 2^shift */
int64_t weft_fixed_divide(int64_t a, int64_t b, int shift, int operands_are_wide, int is_wide);

/* Zero for a negative x. */
int64_t weft_fixed_sqrt(int64_t x, int x_fraction, int x_is_wide, int fraction, int is_wide);

/* The power is Q32. */
int64_t weft_fixed_exp2(int64_t power, int fraction, int is_wide);

/* Q32. An x that is not positive counts as one unit in the last place. */
int64_t weft_fixed_log(int64_t x, int x_fraction, int x_is_wide);

/* From Q32 turns to Q30. */
int32_t weft_fixed_sin(uint32_t turns);

/* Traps unless `fits`. For the tests of Weft itself. */
void weft_fixed_expect(int fits);

/* Q29. Both operands have one format. */
int32_t weft_fixed_atan2(int64_t y, int64_t x, int operands_are_wide);

/* An atomic sum that saturates. Returns what was there before. */
int64_t weft_fixed_add_within(void *address, int64_t term, int64_t lo, int64_t hi, int is_wide);
