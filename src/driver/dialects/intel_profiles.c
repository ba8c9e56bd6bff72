/* Intel's -prof-gen and -prof-use. Unlike clang's flags, they need no step between to merge what
 * the runs have counted. */
#include "driver/dialects/translate.h"
#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool take_intel_profile_flag(Invocation *invocation, const char *flag) {
    IntelProfile *profile = &invocation->intel_profile;
    if (is_one_of(flag, "-prof-gen -prof-genx -prof-gen=* -no-prof-gen"))
        profile->is_collected = !string_after(flag, "-no-");
    else if (is_one_of(flag, "-prof-use -prof-use=* -no-prof-use"))
        profile->is_used = !string_after(flag, "-no-");
    else if (string_after(flag, "-prof-dir="))
        profile->folder = string_after(flag, "-prof-dir=");
    else
        return false;
    return true;
}

bool uses_intel_profile(const Invocation *invocation) {
    return invocation->intel_profile.is_collected || invocation->intel_profile.is_used;
}

static bool is_older(const char *path, const char *other) {
    struct stat a, b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return false;
    return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec < b.st_mtim.tv_sec
                                                : a.st_mtim.tv_nsec < b.st_mtim.tv_nsec;
}

/* Compilers that run at once may each do this, so each replaces the file whole. */
static void merge_runs(Arena *arena, const char *folder, const char *merged) {
    StringVec command = {0};
    const char *draft = arena_format(arena, "%s.%d.tmp", merged, (int)getpid());
    vec_push(arena, &command, WEFT_LLVM_BIN "/llvm-profdata");
    ADD_WORDS(arena, &command, "merge", "-o", draft);
    bool is_stale = false;
    StringVec runs = files_matching(arena, folder, "default*.profraw");
    vec_each (run, runs) {
        vec_push(arena, &command, run);
        is_stale |= !is_older(run, merged);
    }
    vec_push(arena, &command, NULL);
    if (is_stale && (run_command(command.items, NULL) != 0 || rename(draft, merged) != 0)) {
        unlink(draft);
        driver_fail("cannot merge the profiles in '%s' into '%s'", folder, merged);
    }
}

static void add_flag(Invocation *invocation, const char *flag) {
    vec_push(invocation->arena, &invocation->added_flags, flag);
    job_note_profile_flag(&invocation->job, flag);
}

void finish_intel_profile_flags(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const IntelProfile *profile = &invocation->intel_profile;
    if (!uses_intel_profile(invocation))
        return;
    char folder[PATH_MAX];
    if (!realpath(profile->folder ?: ".", folder))
        driver_fail("cannot keep profiles in '%s': %s", profile->folder ?: ".", strerror(errno));
    if (profile->is_collected) {
        /* Flang's programs write theirs where they run. */
        add_flag(invocation, driver_language()->is_fortran
                                 ? "-fprofile-generate"
                                 : arena_format(arena, "-fprofile-generate=%s", folder));
        return;
    }
    const char *merged = arena_format(arena, "%s/pgopti.profdata", folder);
    if (!invocation->job.is_dry_run)
        merge_runs(arena, folder, merged);
    if (is_regular_file(merged))
        add_flag(invocation, arena_format(arena, "-fprofile-use=%s", merged));
    else
        driver_warn("'-prof-use' is ignored: no program has left a profile in '%s'", folder);
}
