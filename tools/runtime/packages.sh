# shellcheck shell=bash
# Debian packages: those installed into the system, and those of Debian 13 that are only unpacked.

# shellcheck disable=SC2034  # the lists are read by the scripts that source this file
{
  run_packages=(mesa-vulkan-drivers libvulkan1 xvfb xauth patchelf libfontconfig1 libunwind8
    libxext6 libgl1 libegl1 libgl1-mesa-dri binutils xz-utils debian-archive-keyring)
  build_packages=(cmake ninja-build g++ g++-mingw-w64-x86-64-posix pkg-config
    libeigen3-dev libutfcpp-dev libcli11-dev nlohmann-json3-dev)
  native_packages=(librsvg2-dev)
  clang_packages=(clang-19 libclang-rt-19-dev libc++-19-dev libc++abi-19-dev llvm-19)
}

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

os_release() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d "\"'" || true; }

# Stops before anything is installed or fetched where set-up would fail later. Debian's testing and
# unstable have no version. Whoever names a mirror may try another system that has apt.
need_debian() {
  [[ $(uname -m) == x86_64 ]] || die "set-up needs an x86-64 processor, and this is $(uname -m)"
  local version name
  version=$(os_release VERSION_ID) name=$(os_release PRETTY_NAME)
  if [[ $(os_release ID) == debian ]] && ((${version:-99} >= 12)); then return; fi
  if [[ -n ${GLASSPROOF_DEBIAN_MIRROR:-} ]] && command -v apt-get >/dev/null; then return; fi
  die "set-up needs Debian 12 or 13, and this is ${name:-another system}. With Podman or Docker," \
    "run the checkout's tools/container in place of tools/glassproof, with the same arguments."
}

# need_packages NAME...: installs those that are missing.
need_packages() {
  local installed name missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for name; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $name"$'\n'* ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0

  need_debian
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || die "packages are missing. Run: sudo apt-get install ${missing[*]}"
    as_root=(sudo -n)
  fi
  local log=${cache:?}/apt.log
  say "installing ${missing[*]}; the log is $log"
  locked "$cache/apt.lock" "${as_root[@]}" sh -c 'apt-get -q update
    DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-install-recommends install "$@"' \
    - "${missing[@]}" >>"$log" 2>&1 </dev/null && return
  tail -n 15 "$log" >&2
  die "could not install ${missing[*]}"
}

# Other people's repositories can be named /debian too, so the name decides only if apt has no lists.
debian_mirror() {
  need_debian
  # shellcheck disable=SC2016  # $(REPO_URI) is a field of apt's
  local mirror=${GLASSPROOF_DEBIAN_MIRROR:-} list=(apt-get indextargets --format '$(REPO_URI)')
  [[ -n $mirror ]] || mirror=$({
    "${list[@]}" 'Origin: Debian' 'Label: Debian' | grep -v '^cdrom:' ||
      "${list[@]}" --no-release-info | grep -E '/debian/?$'
  } | sed -n 1p || true)
  [[ -n $mirror ]] || die "no Debian mirror in the apt sources; set GLASSPROOF_DEBIAN_MIRROR"
  echo "$mirror"
}

# trixie_download DIR ARGS...: runs `apt-get ARGS` in DIR against Debian 13, with a private state.
trixie_download() (
  cd "$1" || exit
  shift
  local state=$PWD/apt mirror kind
  mirror=$(debian_mirror) || exit
  mkdir -p "$state/lists/partial" "$state/cache"
  for kind in deb deb-src; do
    echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main"
  done >"$state/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o Dir::State::status=/dev/null
    -o APT::Sandbox::User=root -o Acquire::Retries=3 -o Acquire::Languages=none)
  "${apt[@]}" update || die "could not read Debian 13's package lists"
  "${apt[@]}" "$@" || die "could not download from Debian 13: $*"
  rm -rf "$state"
)

# pool_download FILE PATH SHA256: a file of any Debian suite, for as long as Debian keeps it.
pool_download() {
  local mirror
  mirror=$(debian_mirror) || return
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root download-file \
    "${mirror%/}/pool/main/$2" "$1" "SHA256:$3" >/dev/null
}

# fetch_sources DIR: the libraries that are compiled with the program, one folder each.
# A change to this list needs a new name for `sources` in build.sh.
fetch_sources() {
  local name folder part names=(googletest benchmark fmtlib highway imgui lcms2 libdeflate libpng1.6
    libstb meshoptimizer netsurf openexr pugixml rapidjson tinyobjloader xxhash zlib)
  say "fetching the sources of ${names[*]}"
  trixie_download "$1" source --download-only --tar-only "${names[@]}"
  for name in "${names[@]}"; do
    folder=$1/${name%%[0-9]*} part='*'
    case $name in
      netsurf) part='*/libnsbmp/*' ;;
      openexr) part='*/src/lib/OpenEXR*' ;;
    esac
    mkdir "$folder"
    tar -xf "$1/$name"_*.orig.tar.?z -C "$folder" --strip-components=1 --no-same-owner \
      --wildcards "$part"
  done
  fetch_from_godot "$1" ||
    say "Debian no longer has this ThorVG and bcdec, so CMake will fetch them from their makers"
  rm "$1"/*.tar.*
}

# fetch_from_godot DIR: Debian 13 lacks ThorVG and bcdec, but the source of a later Godot has both.
fetch_from_godot() {
  local archive=$1/godot.tar.xz
  pool_download "$archive" g/godot/godot_4.6.3+ds.orig.tar.xz \
    2c7f6b7b2566182869d3f50829b8260179137ff169c34026640f9e8f9c3c0506 || return
  tar -xf "$archive" -C "$1" --strip-components=2 --no-same-owner --wildcards \
    '*/thirdparty/thorvg' '*/thirdparty/misc/bcdec.h'
  mv "$1/misc" "$1/bcdec"
  rm "$1/thorvg/inc/config.h" # Godot's own choices
}
