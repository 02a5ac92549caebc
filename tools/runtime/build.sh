# shellcheck shell=bash
# Builds the CMake presets. Sourcing this sets `root` and brings in the other runtime scripts.

root=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.." && pwd)
# shellcheck source=tools/runtime/common.sh
. "$root/tools/runtime/common.sh"
# shellcheck source=tools/runtime/packages.sh
. "$root/tools/runtime/packages.sh"
# shellcheck source=tools/runtime/lavapipe.sh
. "$root/tools/runtime/lavapipe.sh"
# shellcheck source=tools/runtime/wine.sh
. "$root/tools/runtime/wine.sh"
# shellcheck source=tools/runtime/compiler.sh
. "$root/tools/runtime/compiler.sh"
# shellcheck source=tools/runtime/session.sh
. "$root/tools/runtime/session.sh"

# A checkout that the user cannot write to is built in the cache.
builds=$root/build
if [[ ! -w $root || (-e $builds && ! -w $builds) ]]; then
  builds=$cache/build-$(cksum <<<"$root" | cut -d' ' -f1)
fi
sources=$cache/sources-6

# is_configured FOLDER SETTING...: whether it is a build whose cache has each of these lines.
is_configured() {
  local setting
  [[ -f $1/build.ninja ]] || return 1
  for setting in "${@:2}"; do grep -qxF "$setting" "$1/CMakeCache.txt" || return 1; done
}

run_cmake() {
  local preset=$1 folder=$builds/$1
  local settings=("GLASSPROOF_SOURCES:PATH=$sources" "GLASSPROOF_WERROR:BOOL=${GLASSPROOF_WERROR:-OFF}")
  shift
  if ! is_configured "$folder" "${settings[@]}"; then
    say "configuring the $preset build"
    cmake -S "$root" --preset "$preset" -B "$folder" --log-level=WARNING \
      "${settings[@]/#/-D}" >/dev/null || return
  fi
  cmake --build "$folder" -j "${GLASSPROOF_JOBS:-$(nproc)}" --target "${@:-all}" |
    sed -u -e '/^ninja: no work to do/d' -e '/Re-checking globbed directories/d'
}

# Unpacks Wine and creates its prefix. These mostly wait, so they can run beside a build.
prepare_wine() (
  need_wine
  [[ -d $cache/prefix-2 ]] || start_session
)

# build PRESET [TARGET...]: brings $builds/PRESET up to date.
build() {
  # Only Debian 12 and its kin have LLVM 15's quicker linker and archiver. CMake does without them.
  if is_debian_12; then build_packages+=(lld-15 llvm-15); fi
  need_packages "${build_packages[@]}"
  [[ $1 == mingw* ]] || need_packages "${native_packages[@]}"
  [[ ! $1 =~ clang|sanitize|fuzz ]] || need_packages "${clang_packages[@]}"
  once "$sources" fetch_sources
  mkdir -p "$builds"
  locked "$builds/$1.lock" run_cmake "$@" >&2 </dev/null || die "the $1 build failed"
}
