#!/usr/bin/env bash
# run.sh BUILD_DIR: installs the build, and compiles the README's program against it in each way.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Moving the prefix shows that nothing installed depends on its place.
cmake --install "$build" --prefix first >/dev/null
mv first prefix
awk '/^```c$/ { inside = 1; next } inside && /^```$/ { exit } inside' "$here/../../README.md" >sum.c

cmake -S "$here" -B . -DCMAKE_PREFIX_PATH="$work/prefix" -DPROGRAM="$work/sum.c" >/dev/null
cmake --build . >/dev/null

PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name tfold.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir tfold)
read -ra flags <<<"$(pkg-config --cflags --libs tfold)"
read -ra static_flags <<<"$(pkg-config --static --cflags --libs tfold)"
strict=(-std=c11 -Wall -Wextra -Wpedantic -Werror)
"${CC:-cc}" "${strict[@]}" sum.c "${flags[@]}" -Wl,-rpath,"$libdir" -o pc_shared
"${CC:-cc}" "${strict[@]}" sum.c "${static_flags[@]/#-ltfold/$libdir/libtfold.a}" -o pc_static

fail() {
    echo "$*" >&2
    exit 1
}

for program in shared static pc_shared pc_static; do
    [[ $("./$program") == "6 15" ]] || fail "$program printed other sums"
done
for program in static pc_static; do
    [[ $(ldd "$program") != *libtfold* ]] || fail "$program needs the shared library"
done
[[ $(ldd "$libdir/libtfold.so") != *libOpenCL* ]] || fail "the library needs OpenCL to load"
private=$(nm -D --defined-only "$libdir/libtfold.so" | awk '$3 !~ /^tfold_/')
[[ -z $private ]] || fail "the library exports: $private"
prefix/bin/benchdnn-lite --reduction 8x16:8x1
