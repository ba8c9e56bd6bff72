/* How many ways there are to fill three cells with distinct digits, given the set that each allows.
 * Kind: integer bit tricks; three nested loops whose trip counts all differ by lane. */

void kernel(int n, const int *restrict first, const int *restrict second, const int *restrict third,
            int *restrict ways) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int a = first[i]; a != 0; a &= a - 1) {
            int one = a & -a;
            for (int b = second[i] & ~one; b != 0; b &= b - 1) {
                int two = one | (b & -b);
                for (int c = third[i] & ~two; c != 0; c &= c - 1)
                    count++;
            }
        }
        ways[i] = count;
    }
}
