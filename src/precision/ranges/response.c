#include "precision/ranges/response.h"

enum { MAX_STEPS_LOG = 18 };
#define NEGLIGIBLE 0x1p-44
#define MAX_WORK 0x1p28

typedef struct {
    double at[MAX_STATES][MAX_STATES];
} Matrix;

void find_decay(const System *system, bool on_intervals, bool *decays) {
    unsigned order = system->order;
    Matrix power = {0};
    for (unsigned i = 0; i < order; i++)
        for (unsigned j = 0; j < order; j++)
            power.at[i][j] = on_intervals ? fabs(system->weights[i][j]) : system->weights[i][j];
    for (unsigned round = 0; round < MAX_STEPS_LOG; round++) {
        Matrix square = {0};
        for (unsigned i = 0; i < order; i++)
            for (unsigned k = 0; k < order; k++)
                for (unsigned j = 0; power.at[i][k] != 0 && j < order; j++)
                    square.at[i][j] += times(power.at[i][k], power.at[k][j]);
        power = square;
    }
    for (unsigned i = 0; i < order; i++) {
        decays[i] = true;
        for (unsigned j = 0; j < order; j++)
            decays[i] &= fabs(power.at[i][j]) < NEGLIGIBLE;
    }
}

/* Follows the states after one kick, which is to a state or through an input. */
static bool follow_impulse(const System *system, unsigned term, Response *response) {
    unsigned order = system->order;
    double now[MAX_STATES], next[MAX_STATES], first = 0;
    for (unsigned i = 0; i < order; i++) {
        now[i] = term < MAX_STATES ? i == term : system->weights[i][term];
        first = greater(first, fabs(now[i]));
    }
    for (double size = first; size > NEGLIGIBLE * first;) {
        response->work += order * order;
        if (response->work > MAX_WORK)
            return false;
        for (unsigned i = 0; i < order; i++) {
            response->gain[i][term] += fabs(now[i]);
            if (term < MAX_STATES)
                response->peak[i][term] = greater(response->peak[i][term], fabs(now[i]));
            next[i] = 0;
            for (unsigned j = 0; j < order; j++)
                next[i] += system->weights[i][j] * now[j];
        }
        size = 0;
        for (unsigned i = 0; i < order; i++) {
            now[i] = next[i];
            size = greater(size, fabs(now[i]));
        }
    }
    return true;
}

bool find_response(const System *system, Response *response) {
    *response = (Response){0};
    for (unsigned term = 0; term < MAX_TERMS; term++)
        if ((term < system->order || term >= MAX_STATES) && !follow_impulse(system, term, response))
            return false;
    return true;
}
