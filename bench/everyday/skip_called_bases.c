/* Genomics: the end of a contig, at the next gap or at the end of the string. */
#include "kernels.h"

const char *skip_called_bases(const char *sequence) {
    while (*sequence && *sequence != 'N' && *sequence != 'n')
        sequence++;
    return sequence;
}
