"""The applications: what to compile of each Debian source package, and how to keep it busy.

All text here is read by a shell. $SOURCE is the package, $HERE this folder, and $INPUTS the folder
that `prepare` fills. Patterns in `sources` start at the package.
"""

import hashlib
from dataclasses import dataclass

LANGUAGES = ("C", "C++", "Fortran")
SET_ASIDE, MOST_OF_A_LANGUAGE = 5, 2
UNUSED_LEFT_OUT = "-no-pie -Wl,--unresolved-symbols=ignore-all"


@dataclass(frozen=True)
class Program:
    name: str  # That of its source package.
    language: str
    sources: str  # In the order of compiling.
    workload: str  # Runs ./program, and leaves what is to be compared in ./output.
    flags: str = ""
    gcc_flags: str = ""
    link_flags: str = ""
    prepare: str = ""
    tolerance: float = 0  # For a number in the output: absolute up to 1, and relative from there.


def within(folder: str, names: str, suffix: str) -> str:
    return " ".join(f"{folder}/{name}{suffix}" for name in names.split())


def made_up(name: str) -> str:
    return f'python3 "$HERE/inputs.py" {name}'


C = [
    Program(
        "hmmer2", "C",
        sources=within("src", """alphabet core_algorithms debug display emit emulation
            fast_algorithms histogram hmmio mathsupport masks misc modelmakers plan7 plan9 postprob
            prior tophits trace hmmsearch""", ".c"),
        prepare=r"""sed -E 's/#undef (PACKAGE_\w+)/#define \1 ""/' "$SOURCE"/src/*.h.in >config.h
            for i in $(seq 12); do cat "$SOURCE/tutorial/globins630.fa"; done >proteins.fa""",
        flags="-std=gnu17 -I/usr/include/biosquid -Wno-implicit-function-declaration",
        link_flags="-lsquid",
        workload='./program -A 0 -E 1e5 "$SOURCE/tutorial/rrm.hmm" "$INPUTS/proteins.fa" >output',
    ),
    Program(
        "libfann", "C",
        sources="src/floatfann.c $HERE/drivers/libfann.c",
        flags='-std=gnu17 -I"$SOURCE/src/include"',
        workload='./program "$SOURCE/datasets/robot.train" >output',
        tolerance=1e-3,
    ),
    Program(
        "meschach", "C",
        sources=within(".", """copy err matrixio memory vecop matop pxop submat init otherio machine
            ivecop meminfo memstat lufactor chfactor qrfactor solve hsehldr givens norm hessen
            symmeig svd""", ".c") + " $HERE/drivers/meschach.c",
        flags='-std=gnu99 -I"$SOURCE"',
        link_flags=UNUSED_LEFT_OUT,
        workload="./program >output",
        tolerance=1e-9,
    ),
    Program(
        "nec2c", "C",
        sources="*.c",
        prepare=made_up("yagi.nec"),
        flags="""-std=gnu17 -fcommon -DPACKAGE_STRING='"nec2c"'""",
        workload="""cp "$INPUTS/yagi.nec" . && ./program -i yagi.nec -o log &&
            grep -v msec log >output""",
        tolerance=1e-3,
    ),
    Program(
        "openjpeg2", "C",
        sources=within("src/lib/openjp2", """thread bio cio dwt event ht_dec image invert j2k jp2
            mct mqc openjpeg pi t1 t2 tcd tgt function_list opj_malloc sparse_array""",
                       ".c")
        + " " + within("src/bin", "jp2/opj_compress jp2/convert jp2/convertbmp common/opj_getopt",
                       ".c"),
        prepare=made_up("picture.ppm") + """
            echo '#define OPJ_HAVE_STDINT_H' >opj_config.h
            printf '#define %s\\n' OPJ_HAVE_INTTYPES_H OPJ_HAVE_POSIX_MEMALIGN \\
                'OPJ_PACKAGE_VERSION "2.5.0"' >opj_config_private.h
            cp opj_config_private.h opj_apps_config.h""",
        flags='-std=gnu17 -ffast-math -U__SSE__ -U__SSE2__ -U__SSSE3__ -U__SSE4_1__ -U__AVX2__ '
        '-I"$SOURCE/src/lib/openjp2" -I"$SOURCE/src/bin/common"',
        workload='./program -i "$INPUTS/picture.ppm" -o out.j2k >log && cksum out.j2k >output',
    ),
]

CXX = [
    Program(
        "box2d", "C++",
        sources="src/collision/*.cpp src/common/*.cpp src/dynamics/*.cpp $HERE/drivers/box2d.cpp",
        flags='-std=c++11 -DNDEBUG -I"$SOURCE/include" -I"$SOURCE/src"',
        workload="./program >output",
        tolerance=1e-2,
    ),
    Program(
        "liblinear", "C++",
        sources="linear.cpp tron.cpp train.c",
        prepare=made_up("documents.svm"),
        flags="-std=c++17 -x c++",
        link_flags="-lblas",
        workload="""for solver in 0 1 2 5 6 7; do
                ./program -q -s $solver -e 0.001 "$INPUTS/documents.svm" model && cat model || exit
            done >output""",
        tolerance=1e-2,
    ),
    Program(
        "newmat", "C++",
        sources="newmat[1-8].cpp " + within(".", """newmatex newmatrm bandmat submat myexcept
            cholesky evalue hholder sort svd""", ".cpp") + " $HERE/drivers/newmat.cpp",
        prepare="touch config.h",
        flags='-std=c++11 -I"$SOURCE"',
        workload="./program >output",
        tolerance=1e-9,
    ),
    Program(
        "probcons", "C++",
        sources="Main.cc",
        prepare=made_up("family.fa"),
        flags="""-std=c++11 -DNDEBUG -DNumInsertStates=2 -DVERSION='"1.12"'""",
        workload='./program "$INPUTS/family.fa" >output 2>log',
    ),
    Program(
        "soundtouch", "C++",
        sources="source/SoundTouch/[A-Z]*.cpp source/SoundTouch/cpu_detect_x86.cpp "
        "source/SoundStretch/*.cpp",
        prepare=made_up("music.wav"),
        flags='-std=c++17 -ffast-math -DSOUNDTOUCH_DISABLE_X86_OPTIMIZATIONS -I"$SOURCE/include"',
        workload="""./program "$INPUTS/music.wav" out.wav -tempo=15 -pitch=-3 -bpm 2>log &&
            od -An -td2 -j44 -N200000 out.wav >output""",
        tolerance=1,
    ),
]

FORTRAN = [
    Program(
        "alfa", "Fortran",
        sources=within("source", """rnglib types globals functions output commandline readfiles
            quicksort continuum linefit uncertainties alfa""", ".f90") + " $HERE/drivers/alfa.f90",
        prepare='mkdir share && cp -r "$SOURCE/linelists" share/alfa',
        flags="-cpp -Drandom_number=same_random_number -DIARGC=command_argument_count "
        """-DPREFIX='"."' -DVERSION='"2.2"'""",
        gcc_flags="-ffree-line-length-0",
        link_flags="-lcfitsio -l:libgomp.so.1",
        workload="""ln -sfn "$INPUTS/share" . && cp "$SOURCE/test/1d.ascii" . &&
            ./program 1d.ascii -g 100 -of text -cl >log && cp 1d.ascii_lines output""",
        tolerance=1e-2,
    ),
    # As shipped, it reads radius_max without having set it.
    Program(
        "illustrate", "Fortran",
        sources="$INPUTS/illustrate.f",
        prepare=r"""sed 's/^12.0/9.0/' "$SOURCE/2hhb.inp" >commands
            sed 's/conemax=50./&\n\tradius_max=0./' "$SOURCE/illustrate.f" >illustrate.f""",
        workload="""cp "$SOURCE/2hhb.pdb" . && ./program <"$INPUTS/commands" >log &&
            mv 2hhb.pnm output""",
        tolerance=1,
    ),
    Program(
        "lapack", "Fortran",
        sources=" ".join([
            "SRC/la_constants.f90 SRC/la_xisnan.F90 SRC/dlartg.f90 SRC/dlassq.f90",
            "BLAS/SRC/dnrm2.f90 INSTALL/dlamch.f $HERE/drivers/lapack.f90",
            within("BLAS/SRC", """daxpy dcopy ddot dgemm dgemv dger dscal dswap dsymv dsyr2 dsyr2k
                dsyrk dtrmm dtrmv dtrsm idamax lsame xerbla""", ".f"),
            within("SRC", """dgeqr2 dgeqrf dgesv dgetrf dgetrf2 dgetrs disnan dlae2 dlaev2 dlaisnan
                dlanst dlansy dlapy2 dlarf dlarfb dlarfg dlarft dlascl dlaset dlasr dlasrt dlaswp
                dlatrd dorg2l dorg2r dorgql dorgqr dorgtr dposv dpotrf dpotrf2 dpotrs dsteqr dsterf
                dsyev dsytd2 dsytrd ieeeck iladlc iladlr ilaenv iparmq""", ".f"),
        ]),
        workload="./program >output",
        tolerance=1e-9,
    ),
    Program(
        "sparskit", "Fortran",
        sources="ITSOL/iters.f ITSOL/ilut.f ITSOL/itaux.f BLASSM/matvec.f MATGEN/FDIF/genmat.f "
        "UNSUPP/BLAS1/blas1.f $HERE/drivers/sparskit.f90",
        gcc_flags="-std=legacy",
        link_flags=UNUSED_LEFT_OUT,
        workload="./program >output",
        tolerance=1e-6,
    ),
    # The driver's main comes first, and so replaces XFOIL's. Nothing calls the plots.
    Program(
        "xfoil", "Fortran",
        sources="$HERE/drivers/xfoil.f " + within("src", """xfoil xoper xpanel xsolve xbl xblsys
            xgeom xutils naca spline userio""", ".f"),
        flags='-fdefault-real-8 -I"$SOURCE/src"',
        gcc_flags="-std=legacy",
        link_flags=f"{UNUSED_LEFT_OUT} -Wl,-z,muldefs",
        workload="./program >log && mv polar.txt output",
        tolerance=1e-5,
    ),
]

PROGRAMS = {program.name: program for program in (*C, *CXX, *FORTRAN)}


def set_aside() -> list[str]:
    """The third that steers no work: those whose names hash lowest, few of any one language."""
    chosen: list[Program] = []
    for name in sorted(PROGRAMS, key=lambda name: hashlib.sha256(name.encode()).digest()):
        languages = [program.language for program in chosen]
        if languages.count(PROGRAMS[name].language) < MOST_OF_A_LANGUAGE:
            chosen.append(PROGRAMS[name])
    return sorted(program.name for program in chosen[:SET_ASIDE])
