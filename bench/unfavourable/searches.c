/* Loops that can end long before their bounds. */
#include "kernels.h"

int count_words(const char *text, size_t length) {
    int words = 0;
    for (size_t i = 0; i < length; words++) {
        while (i < length && (text[i] == ' ' || text[i] == '\t'))
            i++;
        while (i < length && text[i] != ' ')
            i++;
    }
    return words;
}

int find(const int *a, int n, int key) {
    for (int i = 0; i < n; i++)
        if (a[i] == key)
            return i;
    return -1;
}

int mismatch(const char *a, const char *b, int n) {
    int i = 0;
    while (i < n && a[i] == b[i])
        i++;
    return i;
}
