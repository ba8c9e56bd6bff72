/* Choose formats, follow the program in them, and choose again until every value fits. */
#include "precision/formats/formats.h"
#include "precision/prepare/prepare.h"
#include "precision/ranges/ranges.h"

/* Formats are widened while the tuned program's ranges outgrow them. After the patient rounds,
 * what still does not fit stays floating point. */
enum { PATIENT_ROUNDS = 4, MAX_ROUNDS = 16 };

bool settle_formats(Program *program) {
    for (unsigned round = 1, proofs = 0; round <= MAX_ROUNDS; round++) {
        allocate_formats(program);
        if (!analyze_ranges(program, WITH_MARGINS | WITH_ROUNDING))
            return false;
        bool rounds_anew = find_drifting_state(program);
        if (!formats_hold(program, round - proofs > PATIENT_ROUNDS) || rounds_anew)
            continue;
        if (!fix_limits(program))
            return true;
        Proof proof = prove_on_any_data(program, ++proofs > PATIENT_ROUNDS);
        if (proof != PROOF_FAILS)
            return proof == PROOF_HOLDS && analyze_ranges(program, WITH_ROUNDING);
    }
    return false;
}
