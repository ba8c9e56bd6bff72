/* The layout of a Fortran array's descriptor, as ISO_Fortran_binding.h has it for 64-bit targets.
 */
#pragma once

/* Bytes into a descriptor. Flang's addendum follows the dimensions, and starts with the address of
 * the type's description. */
enum {
    BASE_AT = 0,
    ELEMENT_BYTES_AT = 8,
    RANK_AT = 20,
    TYPE_CODE_AT = 21,
    ATTRIBUTE_AT = 22,
    EXTRA_AT = 23,
    DIMENSIONS_AT = 24,
};

/* Bytes into a dimension. A stride is in bytes too. */
enum { LOWER_BOUND_AT = 0, EXTENT_AT = 8, STRIDE_AT = 16, DIMENSION_BYTES = 24 };

/* Fields of flang's struct type for a descriptor, and of a dimension in it. */
enum { DIMENSIONS_FIELD = 7, STRIDE_FIELD = 2 };

/* Types from `char` on may need more than a copy of their bytes. */
enum { LAST_PLAIN_TYPE_CODE = 39, DERIVED_TYPE_CODE = 42 };
enum { ALLOCATABLE_ATTRIBUTE = 2 };
enum { HAS_ADDENDUM = 1 }; /* a bit of the extra byte */

/* Dimensions count from 0. */
static inline unsigned dimension_at(unsigned dimension) {
    return DIMENSIONS_AT + dimension * DIMENSION_BYTES;
}
