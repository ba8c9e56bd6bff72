/* Web servers: a header's value ends at the first control character but a tab. */
#include "kernels.h"

const char *end_of_header_value(const char *p, const char *end) {
    for (; p != end; p++) {
        unsigned char c = (unsigned char)*p;
        if ((c < 0x20 && c != '\t') || c == 0x7f)
            break;
    }
    return p;
}
