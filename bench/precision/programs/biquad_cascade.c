// tolerance: 1e-4
// Three second-order sections in direct form I, with their state in structs.
#include "harness.h"

enum { SECTIONS = 3, LEN = 128 };

typedef struct {
    float x1, x2, y1, y2;
} Section;

#define STATE "scalar(range(-4, 4) final)"
static Section sections[SECTIONS] NOTE("struct[" STATE "," STATE "," STATE "," STATE "]");
static const float coefficients[SECTIONS][5] NOTE("scalar()") = {
    {0.0619F, 0.1238F, 0.0619F, -1.0486F, 0.2961F},
    {0.0675F, 0.1349F, 0.0675F, -1.1430F, 0.4128F},
    {0.0780F, 0.1560F, 0.0780F, -1.3209F, 0.6327F},
};
static float input[LEN] NOTE("scalar(range(-1, 1))");
static float output[LEN] NOTE("target('output') scalar()");

KERNEL kernel_filter(void) {
    for (int n = 0; n < LEN; n++) {
        float x = input[n];
        for (int k = 0; k < SECTIONS; k++) {
            Section *s = &sections[k];
            const float *c = coefficients[k];
            float y NOTE(STATE) =
                c[0] * x + c[1] * s->x1 + c[2] * s->x2 - c[3] * s->y1 - c[4] * s->y2;
            s->x2 = s->x1;
            s->x1 = x;
            s->y2 = s->y1;
            s->y1 = y;
            x = y;
        }
        output[n] = x;
    }
}

int main(int argc, char **argv) {
    FILL(input, LEN, noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_filter();
    PRINT(output, LEN);
}
