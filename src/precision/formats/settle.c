/* Choose formats, follow the program in them, and choose again until every value fits. */
#include "precision/formats/formats.h"
#include "precision/prepare/prepare.h"
#include "precision/ranges/ranges.h"

/* Formats are widened while the tuned program's ranges outgrow them. After the patient rounds,
 * what still does not fit stays floating point. */
enum { PATIENT_ROUNDS = 4, MAX_ROUNDS = 12 };

bool settle_formats(Program *program) {
    for (unsigned round = 1; round <= MAX_ROUNDS; round++) {
        allocate_formats(program);
        if (!analyze_ranges(program, WITH_MARGINS | WITH_ROUNDING))
            return false;
        bool rounds_anew = find_drifting_state(program);
        if (formats_hold(program, round > PATIENT_ROUNDS) && !rounds_anew)
            return !fix_limits(program) || analyze_ranges(program, WITH_ROUNDING);
    }
    return false;
}
