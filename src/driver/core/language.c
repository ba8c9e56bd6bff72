/* One program is all three drivers. The name that it is called by says which. */
#include "driver/core/driver.h"

#include <errno.h>
#include <string.h>

static const Language c = {"clang", "WEFT_CLANG", .mode = NULL};
static const Language cxx = {"clang", "WEFT_CLANG", .mode = "--driver-mode=g++"};
static const Language fortran = {"flang", "WEFT_FLANG", .is_fortran = true};

const Language *driver_language(void) {
    const char *name = program_invocation_short_name;
    if (strstr(name, "weftfc") || is_one_of(name, "fc f77 f90 f95 gfortran flang ifx ifort"))
        return &fortran;
    return strstr(name, "++") ? &cxx : &c;
}
