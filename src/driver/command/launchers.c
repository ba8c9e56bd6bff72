/* Tell whether ccache or distcc runs this command, and whether they would lose some of its output.
 */
#include "driver/command/launchers.h"
#include "options/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Each sets a variable that keeps it from running itself, and names its temporary files. */
Launcher find_launcher(const Job *job) {
    char redirected[PATH_MAX];
    const char *output = basename(job->output ?: realpath("/dev/stdout", redirected) ?: "");
    if (getenv("CCACHE_DISABLE") && job->only_preprocesses && strstr(output, "stdout."))
        return LAUNCHER_CCACHE; /* cpp_stdout.tmp.* in 4.7, stdout.tmp.* in 4.14 */
    if (getenv("_DISTCC_SAFEGUARD"))
        return string_after(output, "distccd_") ? LAUNCHER_DISTCCD : LAUNCHER_DISTCC;
    return LAUNCHER_NONE;
}

bool is_stream(const char *path) {
    return is_one_of(path, "stdout stderr");
}

bool writes_other_files(void) {
    const Options *chosen = options();
    return chosen->dumps_early || chosen->dumps_late || chosen->unknown_features_path ||
           (chosen->precision_errors && !is_stream(chosen->precision_errors)) ||
           chosen->precision_float_output || chosen->precision_temp_dir;
}

bool writes_more_than_code(void) {
    return options()->report_level > 0 || writes_other_files();
}
