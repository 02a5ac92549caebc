# shellcheck shell=bash
# Packs the part of a bundle that seldom changes: Wine, an X server and the libraries they load.

bundle_programs=(Xvfb xkbcomp patchelf)
# Loaded at run time, by Wine or by NVIDIA's Vulkan driver, so that ldd does not list them.
bundle_libraries=(libvulkan.so.1 libEGL.so.1 libGL.so.1 libXext.so.6 libunwind.so.8
  libfontconfig.so.1 libfreetype.so.6)

# archive DIR: DIR/glassproof-bundle as a tar stream.
archive() { tar -C "$1" --owner=0 --group=0 --sort=name -b 1 -c glassproof-bundle; }

# copy_libraries DIR FILE...: copies all that the files need, except glibc.
copy_libraries() {
  local to=$1 library
  shift
  ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u | while read -r library; do
    [[ -e ${wine:?}/libc/${library##*/} ]] || cp -L "$library" "$to"
  done
}

# Xvfb runs xkbcomp from a folder that is compiled in. With that string emptied it searches PATH.
free_xkbcomp() {
  local offset
  offset=$(LC_ALL=C grep -obUaP '\x00/usr/bin\x00' "$1" | cut -d: -f1) ||
    die "Xvfb does not hold the folder of xkbcomp"
  printf '\0' | dd of="$1" bs=1 seek=$((offset + 1)) conv=notrunc status=none
}

# pack_runtime DIR: writes DIR/runtime.tar.xz. It lacks tar's end mark, so that the xz stream of
# the rest of the bundle can follow it.
pack_runtime() {
  local to=$1/glassproof-bundle/runtime name
  say "compressing the bundle's runtime"
  mkdir -p "$to"/{wine,bin,lib}
  cp -a "$wine"/{usr,dxvk,libc} "$to/wine"
  cp -a "$wine"/unpatched/* "$to/wine/usr/lib/wine"
  cp -rL /usr/share/X11/xkb "$to"
  for name in "${bundle_programs[@]}"; do cp -L "$(command -v "$name")" "$to/bin"; done
  for name in "${bundle_libraries[@]}"; do cp -L "/usr/lib/x86_64-linux-gnu/$name" "$to/lib"; done
  copy_libraries "$to/lib" "$to"/bin/* "$to"/lib/*
  free_xkbcomp "$to/bin/Xvfb"
  archive "$1" | head -c -1024 | xz -T0 --x86 --lzma2=preset=4 >"$1/runtime.tar.xz"
  rm -rf "$1/glassproof-bundle"
}

# pack_bundle FILE FIXTURES PROGRAM.exe...
pack_bundle() (
  local file=$1 fixtures=$2 scripts=${root:?}/tools/runtime runtime=${cache:?}/bundle-runtime-2
  local stage to program
  shift 2
  once "$runtime" pack_runtime

  stage=$(mktemp -d)
  trap 'rm -rf "$stage" "$file.$$"' EXIT
  to=$stage/glassproof-bundle
  mkdir -p "$to"/{bin,runtime,share/glassproof}
  for program; do strip -o "$to/bin/${program##*/}" "$program"; done
  cp -r "$fixtures" "$to/share/glassproof/fixtures"
  cp -r "$root"/{shaders,LICENSE} "$scripts"/bundle/{glassproof,test,wine} "$to"
  cp "$scripts"/{common,compiler,session,wine,bundle/host}.sh "$to/runtime"
  { cat "$runtime/runtime.tar.xz" && archive "$stage" | xz -T0 -2; } >"$file.$$"
  mv "$file.$$" "$file"
)
