# shellcheck shell=bash disable=SC2034
# What the set-up scripts share: system packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${TFOLD_BUILD_DIR:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)

# Debian's and Ubuntu's names.
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libhwloc-dev libxxhash-dev uthash-dev
    ocl-icd-opencl-dev python3-numpy)
test_packages=(check make pocl-opencl-icd oclgrind)

# Installs the build's packages and the given ones where they are missing. Without apt, lists them.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's counterparts of: ${build_packages[*]} $*" >&2
        return
    fi
    for package in "${build_packages[@]}" "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may come from another.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The system's packages serve the system's Python, which need not be the first on the path.
python_with_numpy() {
    local python
    for python in /usr/bin/python3 python3; do
        "$python" -c 'import numpy, sys; print(sys.executable)' 2>/dev/null && return
    done
    echo "This needs Python 3 with NumPy" >&2
    return 1
}

# build FOLDER [CMAKE_OPTION...]
build() {
    local folder=$1 python generator=()
    shift
    python=$(python_with_numpy)
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING --no-warn-unused-cli \
        -DPython3_EXECUTABLE="$python" "$@"
    cmake --build "$folder" --parallel "$cores"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --parallel "$cores" --output-on-failure --no-tests=error --test-dir "$@"
}
