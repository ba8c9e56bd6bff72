// Loops among threads, exceptions and templates.
#include <vector>

void may_throw(int);

int search(const std::vector<int> &values) {
    int found = 0;
    for (int value : values) {
        try {
            std::vector<int> copy(value, 1);
            for (int each : copy)
                may_throw(each);
        } catch (int code) {
            found += code;
        }
    }
    return found;
}

float total(int n, const float *a) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic)
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}
