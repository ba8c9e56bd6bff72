# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that ./dev needs, and how it gets them.

BUILD_PACKAGES=(
    ca-certificates cmake ninja-build python3
    clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev lld-22
    libc6-dev libstdc++-12-dev
    libelf-dev libdw-dev zlib1g-dev libcsv-dev libunistring-dev
    libisl-dev libjansson-dev libxgboost-dev libonnx-dev libprotobuf-c-dev protobuf-c-compiler
)
SOFT_FLOAT_PACKAGES=(qemu-user libc6-dev-armel-cross libgcc-12-dev-armel-cross)
DEB_PACKAGES=(debhelper)
TEST_PACKAGES=(
    llvm-22-tools clang-tools-22 libclang-rt-22-dev libcmocka-dev libomp-22-dev gcc flang-22
    make meson autoconf automake libtool ccache distcc gdb valgrind
    qemu-user libc6-dev-arm64-cross libgcc-12-dev-arm64-cross
    chromium linux-perf
    "${DEB_PACKAGES[@]}"
    "${SOFT_FLOAT_PACKAGES[@]}"
)
# What the programs in models/corpus.toml need to build and run.
CORPUS_PACKAGES=(libclang-rt-22-dev dpkg-dev make gcc bison tcl zlib1g-dev fonts-dejavu-core)
# What the programs in bench/applications/programs.py need.
APPLICATION_PACKAGES=(dpkg-dev flang-22 libblas-dev libcfitsio-dev libsquid-dev)
LINT_PACKAGES=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy git)

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Elsewhere, names differ and nothing is installed; the build goes ahead if its tools are there.
name_packages() {
    local tool
    for tool in cmake ninja python3 clang-22 llvm-config-22; do
        if ! command -v "$tool" >/dev/null; then
            echo "dev: $tool is missing. Install your system's equivalents of: $*" >&2
            exit 1
        fi
    done
}

install_packages() {
    if ! is_debian_12; then
        name_packages "$@"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "dev: installing ${missing[*]}"
    if [[ " ${missing[*]} " == *" libomp-22-dev "* ]]; then
        echo "dev: libomp-22-dev replaces any other version of libomp-*-dev"
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "dev: sudo is missing. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    # One unreachable third-party source must not stop packages that Debian itself serves.
    "${as_root[@]}" apt-get update -qq || echo "dev: some package lists could not be updated" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian 12 has no ONNX Runtime. Later builds of conda-forge's want a newer libstdc++ than the one
# that clang has loaded. Succeeds only if it has just installed one.
install_onnx_runtime() {
    local prefix=$PWD/build/onnxruntime tool
    if [[ -f $prefix/lib/libonnxruntime.so ]] || has_system_onnx_runtime; then
        return 1
    fi
    for tool in micromamba mamba conda; do
        command -v "$tool" >/dev/null || continue
        echo "dev: installing ONNX Runtime into build/onnxruntime, with $tool"
        "$tool" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
            'onnxruntime-cpp=1.20.1=*cpu*' >/dev/null && return 0
        rm -rf "$prefix"
    done
    echo "dev: building without ONNX Runtime, which -fprofile-ml-use needs;" \
        "install it, or micromamba to fetch it" >&2
    return 1
}

has_system_onnx_runtime() {
    [[ -n $(find /usr/include /usr/local/include -maxdepth 4 -name onnxruntime_c_api.h 2>/dev/null) ]]
}
