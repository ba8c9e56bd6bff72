/* Distcc sends a server the preprocessed source and the flags, and brings back the object and the
 * messages. Nothing else travels. */
#include "driver/command/launchers.h"
#include "driver/dialects/translate.h"
#include "formats/report.h"
#include "options/options.h"

/* When a server fails, distcc compiles the file again on the user's own machine. */
static _Noreturn void send_back(const char *reason) {
    driver_fail("distcc has to compile this file locally: %s", reason);
}

void prepare_for_distcc(Invocation *invocation, Launcher launcher) {
    if (launcher == LAUNCHER_DISTCC && invocation->job.only_preprocesses)
        vec_each (variable, invocation->variables)
            driver_warn("distcc does not pass %s on to other machines; use its flag", variable);
    if (launcher != LAUNCHER_DISTCCD)
        return;
    vec_each (argument, invocation->arguments)
        if (string_equals(argument, "-march=native"))
            send_back("it is meant for that machine's processor");
    if (uses_intel_profile(invocation))
        send_back("its profile is on that machine");
    if (options()->report_embeds)
        send_back("the embedded report quotes files that are on that machine");
    const char *report = options()->report_file;
    bool has_report = options()->report_level > 0;
    if (writes_other_files() ||
        (has_report && (report ? !is_stream(report) : options()->report_format == FORMAT_JSON)))
        send_back("only the object would come back");
    if (has_report && !report)
        set_option(invocation, "weft-report-file", "stderr");
}
