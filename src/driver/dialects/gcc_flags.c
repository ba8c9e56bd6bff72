/* GCC's flags for its vectorizer, which clang rejects. It takes most of GCC's others. */
#include "driver/dialects/translate.h"

#define DONE "-Rpass=vectorize"
#define MISSED "-Rpass-missed=vectorize"

static const Translation rows[] = {
    {"-ftree-loop-vectorize", "-fvectorize"},
    {"-fno-tree-loop-vectorize", "-fno-vectorize"},
    {"-fopt-info -fopt-info-optimized -fopt-info-vec -fopt-info-vec-optimized", DONE},
    {"-fopt-info-missed -fopt-info-vec-missed", MISSED},
    {"-fopt-info-all -fopt-info-vec-all", DONE " " MISSED " -Rpass-analysis=vectorize"},
    {"-fopt-info* -fvect-cost-model* -fsimd-cost-model=*", IGNORED},
};

const Dialect gcc_dialect = {"GCC's", rows, COUNT_OF(rows)};
