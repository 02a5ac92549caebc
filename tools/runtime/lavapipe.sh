# shellcheck shell=bash
# Debian 13's lavapipe in place of Debian 12's, which compiles a shader again for every mix of
# texture formats and sizes. Like Wine, it is only unpacked, and runs on the glibc beside Wine.

# unpack_lavapipe DIR
unpack_lavapipe() {
  say "unpacking Debian 13's lavapipe"
  mkdir "$1/deb"
  trixie_download "$1/deb" download mesa-vulkan-drivers
  dpkg -x "$1"/deb/*.deb "$1/deb"
  mv "$1/deb/usr/lib/x86_64-linux-gnu/libvulkan_lvp.so" "$1"
  sed 's|"libvulkan_lvp|"./libvulkan_lvp|' "$1"/deb/usr/share/vulkan/icd.d/lvp_icd*.json >"$1/lavapipe.json"
  rm -rf "$1/deb"
}

# Follows GLASSPROOF_LAVAPIPE. A GPU's driver stays in the list, and a list of the user's stands.
choose_lavapipe() {
  case ${GLASSPROOF_LAVAPIPE:-system} in
  system) return ;;
  newer) ;;
  *) say "GLASSPROOF_LAVAPIPE must be system or newer" && exit 2 ;;
  esac
  is_debian_12 && [[ -z ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || return 0
  need_packages libllvm19 libxcb-xfixes0
  once "${cache:?}/lavapipe-1" unpack_lavapipe
  export VK_ADD_DRIVER_FILES=$cache/lavapipe-1/lavapipe.json VK_LOADER_DRIVERS_DISABLE='lvp_icd*'
}
