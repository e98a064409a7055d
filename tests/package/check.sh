#!/usr/bin/env bash
# Packs the build in $1, unpacks it elsewhere, and uses it in every way that the manual offers.
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

with_cmake() {
  local folder=$1 language=$2
  cmake -S "$here" -B "$folder" -DLANGUAGE="$language" "${@:3}" >/dev/null
  cmake --build "$folder" -j "$(nproc)" >/dev/null
  "$folder/user"
}

# Builds a file of this folder against the ndfit under a prefix.
with_pkg_config() {
  local prefix=$1 compiler=$2 file=$3 flags
  export PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name ndfit.pc)")
  read -ra flags <<<"$(pkg-config --cflags --libs ndfit)"
  "$compiler" "${@:4}" "$here/$file" -o program "${flags[@]}" || return
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir ndfit) ./program
}

cpack --config "$1/CPackConfig.cmake" -G TGZ -B packed >/dev/null
mkdir moved
tar -xf packed/*.tar.gz -C moved --strip-components=1
for language in C CXX; do with_cmake "found-$language" $language -DCMAKE_PREFIX_PATH="$work/moved"; done
with_pkg_config "$work/moved" cc user.c
with_pkg_config "$work/moved" c++ user.cpp

NDFIT_LOG=1 with_pkg_config "$work/moved" c++ unedited.cpp -include ndfit/override.h 2>log
grep "^ndfit: by_khronos over 1194877: split" log
grep "^ndfit: by_boost over 1194877: split" log
if with_pkg_config "$work/moved" c++ unedited.cpp -DCL_HPP_TARGET_OPENCL_VERSION=120 \
  -DCL_HPP_MINIMUM_OPENCL_VERSION=120 -include CL/opencl.hpp -include ndfit/override.h 2>log; then exit 1; fi
grep "before opencl.hpp" log

grep -q '^.SS ndfit advise' moved/share/man/man1/ndfit.1
bash -c '. moved/share/bash-completion/completions/ndfit && complete -p ndfit'

# The command finds the layer and guard.cl from wherever it is.
cp moved/share/ndfit/templates/map_1d.cl .
moved/bin/ndfit measure map_1d.cl 1009 >/dev/null
c++ "$here/unedited.cpp" -o unedited -lOpenCL
mkdir old
sed s/OPENCL_LAYERS/OPENCL_UNUSED/g "$(ldd unedited | grep -o '/.*libOpenCL.so.1')" >old/libOpenCL.so.1
for loaders in "" "$work/old"; do
  LD_LIBRARY_PATH=$loaders moved/bin/ndfit run --json -- ./unedited 2>log
  grep '"reshaped_launches": 2' log
done

library=$(find moved -name libndfit.so.0)
if [[ -n $library ]]; then
  # Only some linkers add a symbol for the version itself.
  nm -DC --defined-only "$library" | cut -c20- | grep -vx NDFIT_0 | LC_ALL=C sort |
    diff "$here/exports.txt" -
fi

# A static build of the working tree, fetched by URL, and then installed.
git init -q -b main upstream
cp -r "$here"/../../{CMakeLists.txt,cmake,include,src,templates} upstream
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@localhost commit -qm "Copy the tree"
for language in C CXX; do
  with_cmake fetched $language -DNDFIT_GIT="file://$work/upstream" -DBUILD_SHARED_LIBS=OFF
done
cmake --install fetched --prefix "$work/static" >/dev/null
with_cmake found-static C -DCMAKE_PREFIX_PATH="$work/static"
with_pkg_config "$work/static" cc user.c
