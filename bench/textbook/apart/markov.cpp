// Two steps of a Markov chain. The input is copied in once, and each call copies its result out.
#include <algorithm>
#include <vector>

[[gnu::noinline]] std::vector<double> squared(const std::vector<double> &p, int states) {
    std::vector<double> two(p.size());
    for (int from = 0; from < states; ++from)
        for (int via = 0; via < states; ++via)
            for (int to = 0; to < states; ++to)
                two[from * states + to] += p[from * states + via] * p[via * states + to];
    return two;
}

static std::vector<double> transitions;

extern "C" void set_transitions(int count, const double *p) {
    transitions.assign(p, p + count);
}

extern "C" void markov_steps(int n, double *c) {
    std::vector<double> two = squared(transitions, n);
    std::copy(two.begin(), two.end(), c);
}
