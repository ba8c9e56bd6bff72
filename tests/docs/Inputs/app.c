/* Stands for the reader's own program, in the examples of the manual. */
#include <stdio.h>

int main(int count, char **words) {
    unsigned longest = 0;
    for (unsigned start = count; start < 2000; start++) {
        unsigned steps = 0;
        for (unsigned x = start; x > 1; steps++)
            if (x % 2)
                x = 3 * x + 1;
            else
                x /= 2;
        if (steps > longest)
            printf("%s: %u\n", words[0], longest = steps);
    }
    return 0;
}
