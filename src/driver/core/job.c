/* Work out what a clang command line is going to do. */
#include "driver/core/driver.h"

#include <string.h>

bool flag_takes_next_word(const char *flag) {
    static const char passed_on[] = "-Xanalyzer -Xassembler -Xclang -Xclangas -Xflang -Xlinker "
                                    "-Xpreprocessor -Xopenmp-target -mllvm -mmlir";
    return is_one_of(flag, passed_on) || string_after(flag, "-Xarch_") ||
           is_one_of(
               flag,
               "-o --output -x -MF -MT -MQ -MJ -include -include-pch -imacros -I -D "
               "-U -L -l -B -F -J -isystem -iquote -idirafter -isysroot --sysroot -iprefix "
               "-iwithprefix -iwithprefixbefore -iwithsysroot -cxx-isystem -ivfsoverlay -target "
               "--param -u -z -T -e -rpath -module-dir -fintrinsic-modules-path --config "
               "-resource-dir -dumpdir -serialize-diagnostics --serialize-diagnostics "
               "-working-directory");
}

bool flag_chooses_target(const char *flag) {
    return is_one_of(flag, "-target --target=* -m16 -m32 -mx32 -m64 --sysroot --sysroot=*");
}

static void note_library(Job *job, const char *name) {
    job->ends_in_math = string_equals(name, "m");
    job->links_math |= is_one_of(name, "m :libm.so*");
}

static bool is_header(const Job *job, const char *input) {
    if (job->language && !string_equals(job->language, "none"))
        return strstr(job->language, "header");
    const char *extension = strrchr(input, '.');
    return extension && is_one_of(extension, ".h .hh .hpp .hxx .H");
}

void job_note_input(Arena *arena, Job *job, const char *input) {
    vec_push(arena, &job->inputs, input);
    job->ends_in_math = false;
    job->links_math |= is_one_of(basename(input), "libm.so.*");
    job->has_code |= !is_header(job, input);
}

void job_note_value(Arena *arena, Job *job, const char *flag, const char *value) {
    if (is_one_of(flag, "-o --output --output="))
        job->output = value;
    else if (string_equals(flag, "-x"))
        job->language = value;
    else if (is_one_of(flag, "-isystem -idirafter -isysroot --sysroot --sysroot="))
        vec_push(arena, &job->system_folders, value);
    else if (is_one_of(flag, "-include -include-pch -imacros -T"))
        vec_push(arena, &job->other_inputs, value);
    else if (string_equals(flag, "-Xlinker"))
        job->caches_link |= strstr(value, "-thinlto-cache-dir") != NULL;
    else if (string_equals(flag, "-I"))
        vec_push(arena, &job->include_folders, value);
    else if (string_equals(flag, "-l"))
        note_library(job, value);
    else if (string_equals(flag, "-L"))
        vec_push(arena, &job->library_folders, value);
    else if (is_one_of(flag, "-fuse-ld= --ld-path="))
        job->linker = value;
    if (is_one_of(flag, "-target --sysroot"))
        ADD_WORDS(arena, &job->target_flags, flag, value);
}

void job_note_profile_flag(Job *job, const char *flag) {
    const char *use =
        string_after(flag, "-fprofile-use") ?: string_after(flag, "-fprofile-instr-use");
    if (use)
        job->profile = *use == '=' ? use + 1 : ".";
    if (string_equals(flag, "-fno-profile-use") || string_equals(flag, "-fno-profile-instr-use"))
        job->profile = NULL;
    job->has_other_profile |=
        string_after(flag, "-fprofile-sample-use") || string_after(flag, "-fauto-profile");
    if (string_after(flag, "-fprofile-generate") || string_after(flag, "-fno-profile-generate"))
        job->collects_profile = !string_after(flag, "-fno-");
}

void job_note_flag(Arena *arena, Job *job, const char *flag) {
    static const char *const joined[] = {"-o",         "--output=",  "-x",        "-isystem",
                                         "-idirafter", "--sysroot=", "-fuse-ld=", "--ld-path=",
                                         "-L",         "-I",         "-l"};
    for (unsigned i = 0; i < COUNT_OF(joined); i++) {
        const char *value = string_after(flag, joined[i]);
        if (value && *value)
            job_note_value(arena, job, joined[i], value);
    }
    job->skips_link |= is_one_of(flag, "-c -S -E -M -MM -fsyntax-only --precompile --analyze");
    if (flag_chooses_target(flag) && !flag_takes_next_word(flag))
        vec_push(arena, &job->target_flags, flag);
    job->is_shared |= is_one_of(flag, "-shared --shared");
    job->picks_own_libraries |=
        is_one_of(flag, "-static --static -static-pie -r -nostdlib -nodefaultlibs");
    job_note_profile_flag(job, flag);
    job->only_preprocesses |= string_equals(flag, "-E");
    job->caches_link |= string_after(flag, "-Wl,") && strstr(flag, "-thinlto-cache-dir");
    if (string_after(flag, "-O") && !string_after(flag, "-ObjC"))
        job->optimizes = !string_equals(flag, "-O0");
    job->is_dry_run |= string_equals(flag, "-###");
    job->writes_ir |= string_equals(flag, "-emit-llvm");
    if (is_one_of(flag, "-flto -fno-lto") || string_after(flag, "-flto=")) {
        job->refuses_lto = string_equals(flag, "-fno-lto");
        job->uses_lto = !job->refuses_lto;
    }
}

bool job_links(const Job *job) {
    return job->has_code && !job->skips_link;
}
