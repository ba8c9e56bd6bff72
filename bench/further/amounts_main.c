#include "../harness.h"

void kernel(size_t n, const char *column, int64_t *cents);

enum { N = 30011, FIELD = 16 };
static char *column;
static int64_t *cents;

static void call(void) {
    kernel(N, column, cents);
}

int main(int argc, char **argv) {
    column = allocate(N, FIELD);
    for (int i = 0; i < N; i++) {
        char *text = column + i * FIELD;
        int length = 0, decimals = random_in(0, 1) < 0.75 ? 2 : (int)random_in(0, 2);
        if (random_in(0, 1) < 0.25)
            text[length++] = '-';
        for (int left = (int)random_in(1, 9); left > 0; left--) {
            text[length++] = (char)('0' + random_u32() % 10);
            if (left == 4 || left == 7)
                text[length++] = ',';
        }
        if (decimals > 0)
            text[length++] = '.';
        while (decimals-- > 0)
            text[length++] = (char)('0' + random_u32() % 10);
        text[length] = '\0';
        if (random_in(0, 1) < 0.04) {
            char slip = "O.- $"[random_u32() % 5];
            text[random_u32() % length] = slip;
        }
    }
    cents = allocate(N, sizeof *cents);
    return run(argc, argv, call, (struct result){'B', cents, N * sizeof *cents});
}
