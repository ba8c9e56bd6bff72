// Linked with --wrap=mmap: every request fails, and says so.
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

void *__wrap_mmap(void) {
    fputs("mmap\n", stderr);
    errno = ENOMEM;
    return MAP_FAILED;
}
