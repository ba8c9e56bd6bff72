// Where memory cannot change its type, or no store could overtake, the object stays clang's.
// RUN: %weftcc -O2 -fno-weft-vectorize -c %s -o %t.weft.o
// RUN: clang -O2 -c %s -o %t.clang.o
// RUN: cmp %t.weft.o %t.clang.o

struct Particle {
    float mass;
    int kind;
};

void fields_of_one_struct(int n, struct Particle *to, struct Particle *also) {
    for (int i = 0; i < n; i++)
        to[i].mass = 1, also[i].kind = i;
}

void restricted(int n, int *restrict count, long *record) {
    for (int i = 0; i < n; i++)
        *count += 2, record[i] = i;
}

void comes_last(int n, int *count, float *record) {
    for (int i = 0; i < n; i++) {
        record[i] = 1;
        *count = i;
    }
}

int total;
void variable(int n, float *record) {
    for (int i = 0; i < n; i++)
        total += 3, record[i] = 2;
}
