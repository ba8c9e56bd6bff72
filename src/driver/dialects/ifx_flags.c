/* The flags that only Intel's Fortran takes, and those of its C that mean less to flang. */
#include "driver/dialects/translate.h"

static const Translation rows[] = {
    /* The source */
    {"-fpp", "-cpp"},
    {"-nofpp", "-nocpp"},
    {"-free -FR -nofixed", "-ffree-form"},
    {"-fixed -FI -nofree", "-ffixed-form"},
    {"-72 -noextend-source", "-ffixed-line-length=72"},
    {"-80", "-ffixed-line-length=80"},
    {"-132 -extend-source", "-ffixed-line-length=132"},
    {"-extend-source=*", "-ffixed-line-length=%s"},
    {"-d-lines", "-fd-lines-as-code"},
    {"-nod-lines", "-fd-lines-as-comments"},
    {"-u -implicitnone", "-fimplicit-none"},
    {"-assume=bscc", "-fbackslash"},
    {"-assume=nobscc -nbs", "-fno-backslash"},
    {"-syntax-only -syntax", "-fsyntax-only"},
    {"-module", "-module-dir"},
    {"-onetrip -f66 -1", REFUSED("a DO loop whose range is empty never runs")},
    {"-vms -assume=cc_omp -assume=old_* -assume=nominus0 -assume=noprotect_constants "
     "-assume=writeable-strings -nostandard-semantics",
     REFUSED("flang has only the standard's behaviour")},
    {"-assume=dummy_aliases -common-args",
     REFUSED("give arguments that overlap the TARGET attribute")},
    {"-coarray -coarray=*", REFUSED("flang has no run time for coarrays")},

    /* Kinds */
    {"-r8 -real-size=64 -autodouble", "-fdefault-real-8 -fdefault-double-8"},
    {"-i8 -integer-size=64", "-fdefault-integer-8"},
    {"-r4 -i4 -real-size=32 -integer-size=32 -double-size=64 -nofpconstant -nointconstant",
     NEEDLESS},
    {"-r16 -i2 -real-size=* -integer-size=* -double-size=*",
     REFUSED("flang has no such default; name the kind in the source")},
    {"-fpconstant -intconstant",
     REFUSED("a constant has the kind that it is written in, as in 0.1d0")},
    {"-fp-model=double -fp-model=extended",
     REFUSED("flang computes in the precision of the source")},

    /* Flang's driver lets fast math overrule -ffp-contract=off wherever that stands. Its front end
     * does not, as long as one part of fast math is off. */
    {"-no-fma", "-ffp-contract=off -fhonor-nans -Xflang -ffp-contract=off"},

    /* Storage */
    {"-save -noauto -noautomatic", "-fno-automatic"},
    {"-zero", "-finit-global-zero"}, /* Intel's too is only for variables that are saved */
    {"-no-heap-arrays", "-fstack-arrays"},
    {"-assume=realloc_lhs -standard-realloc-lhs", "-frealloc-lhs"},
    {"-assume=norealloc_lhs -nostandard-realloc-lhs", "-fno-realloc-lhs"},
    {"-init=zero", REFUSED("flang zeroes only variables that are saved; use -save -zero")},
    {"-noalign -align=none -align=norecords -align=nocommons -align=rec1byte -align=rec2byte "
     "-align=rec4byte -Zp1 -Zp2 -Zp4",
     REFUSED("flang aligns each component to its size")},

    /* Files */
    {"-convert=big_endian", "-fconvert=big-endian"},
    {"-convert=little_endian", "-fconvert=little-endian"},
    {"-convert=native", "-fconvert=native"},
    {"-convert=*", REFUSED("flang's files hold IEEE numbers")},
    {"-assume=nobyterecl", REFUSED("flang counts RECL in bytes")},

    /* Linking */
    {"-assume=underscore -us", "-funderscoring"},
    {"-assume=nounderscore -nus", "-fno-underscoring"},
    {"-cxxlib", "-lstdc++"},
    {"-names=lowercase -lowercase -assume=no2underscores -nofor-main -nocxxlib", NEEDLESS},
    {"-names=* -uppercase -assume=2underscores",
     REFUSED("flang's names are in lower case, with one underscore; use BIND(C, NAME=...)")},

    /* What flang does anyway */
    {"-standard-semantics -fpscomp=logicals -fpscomp=none -nofpscomp -assume=byterecl "
     "-assume=minus0 "
     "-assume=protect_parens -assume=noold_* -assume=std_* -assume=nodummy_aliases -auto "
     "-automatic "
     "-auto-scalar -recursive -reentrancy=* -threads -nozero -noonetrip -nof66 -heap-arrays* "
     "-fp-model=no-except -inline-level=2 -Ob2 -Zp8 -Zp16",
     NEEDLESS},
    {"-fpscomp -fpscomp=*", REFUSED("flang has only the standard's behaviour")},

    /* Messages, checks and hints */
    {"-logo -nologo -warn -warn=* -nowarn -stand -stand=* -nostand -std90 -std95 -std03 -std08 "
     "-std18 "
     "-check=none -nocheck -error-limit=* -nogen-interfaces -debug-parameters*",
     NEEDLESS},
    {"-check -check=* -CA -CB -CU -WB -fpe# -fpe-all=* -align -align=* -assume=* -init=* -list "
     "-list=* -list-line-len=* -list-page-len=* -gen-interfaces* -e90 -e95 -e03 -e08 -e18 -pad "
     "-nopad "
     "-fp-model=except -inline-level=* -Ob# -nolib-inline",
     IGNORED},
};

const Dialect ifx_dialect = {"Intel's", rows, COUNT_OF(rows)};
