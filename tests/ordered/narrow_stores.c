// A byte that the source does not write may be on a page that cannot be written.
// RUN: %check_c
#include "Inputs/data.h"

KERNEL replace(unsigned char *text, int n) {
    for (int i = 0; i < n; i++)
        if (text[i] >= 100)
            text[i] = '_';
}

KERNEL blit_back(const short *from, short *to, int n) {
    for (int i = 0; i < n; i++)
        if (from[i] >= 100)
            to[-i] = (short)(from[i] + i);
}

int main(void) {
    EACH_CASE(n, share) {
        MAKE(unsigned char, text, n, share)
        replace(text, n);
        SHOW("replace", text, n);
        MAKE(short, from, n, share)
        ROOM(short, to, n);
        blit_back(from, to + n - 1, n);
        SHOW("blit_back", to, n);
    }
    int page = (int)sysconf(_SC_PAGESIZE);
    ROOM(unsigned char, text, 2 * page);
    for (int i = 0; i < page; i += 3)
        text[i] = 100;
    mprotect(text + page, page, PROT_READ);
    replace(text + page - 205, 500);
    SHOW("read-only", text + page - 300, 600);
}
