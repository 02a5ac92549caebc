# shellcheck shell=bash
# Unpacks the part of Wine 10 and DXVK that a D3D11 program needs into a folder that can be moved.

wine_unix=(ntdll win32u winevulkan winex11 opengl32 bcrypt crypt32 ws2_32 dnsapi nsiproxy mountmgr
  winspool)
wine_dlls=(actxprxy advapi32 apisetschema atl100 bcrypt cfgmgr32 combase comctl32 coml2 crypt32
  d3d11 d3dcompiler_47 dnsapi dwmapi dxgi gdi32 imm32 iphlpapi kernel32 kernelbase msvcrt newdev nsi
  ntdll ole32 oleaut32 opengl32 propsys rpcrt4 rsaenh sechost setupapi shcore shell32 shlwapi
  ucrtbase user32 userenv uxtheme version vulkan-1 wevtsvc win32u windowscodecs wined3d winevulkan
  ws2_32)
# For the programs that are captured.
wine_dlls+=(comdlg32 compstui concrt140 d3dcompiler_43 dbghelp dinput dinput8 dsound hid msacm32
  msvcp140 powrprof psapi vcruntime140 vcruntime140_1 winmm xinput1_3 xinput1_4 xinput9_1_0)
wine_programs=(cmd conhost explorer ntoskrnl plugplay reg regsvr32 rpcss rundll32 services start
  svchost wineboot winedevice)
wine_drivers=(hidclass.sys hidparse.sys mountmgr.sys ndis.sys nsiproxy.sys winehid.sys winex11.drv
  winspool.drv)

# Wine loads a DLL from its own folder only when the DOS stub says so, and strip rewrites the stub.
mark_builtin() {
  { printf 'Wine builtin DLL' && head -c 16 /dev/zero; } |
    dd of="$1" bs=1 seek=64 conv=notrunc status=none
}

# unpack_wine DIR
unpack_wine() {
  local to=$1 from=$1/debs lib=usr/lib/x86_64-linux-gnu/wine file
  say "unpacking Wine 10 and DXVK"
  mkdir -p "$from" "$to/$lib"/x86_64-{unix,windows} "$to"/usr/{lib/wine,share} "$to"/{dxvk,libc}
  trixie_download "$from" download libwine wine64 dxvk-wine64 libz-mingw-w64 libc6
  for file in "$from"/*.deb; do dpkg -x "$file" "$from"; done

  for file in "${wine_unix[@]}"; do cp "$from/$lib/x86_64-unix/$file.so" "$to/$lib/x86_64-unix"; done
  cp --remove-destination "$from/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$from/$lib/x86_64-windows"
  for file in "${wine_dlls[@]/%/.dll}" "${wine_programs[@]/%/.exe}" "${wine_drivers[@]}" zlib1.dll; do
    strip --strip-debug -o "$to/$lib/x86_64-windows/$file" "$from/$lib/x86_64-windows/$file"
    mark_builtin "$to/$lib/x86_64-windows/$file"
  done
  for file in d3d11 dxgi; do
    strip --strip-debug -o "$to/dxvk/$file.dll" "$(find "$from" -name "$file.dll.so" -print -quit)"
  done
  cp "$from"/usr/lib/wine/wine{,server}64 "$to/usr/lib/wine"
  cp -a "$from/usr/share/wine" "$to/usr/share"
  cp -a "$from"/usr/lib/x86_64-linux-gnu/*.so* "$to/libc"
  ln -s wineserver64 "$to/usr/lib/wine/wineserver" # Debian's is a script with a fixed path
  ln -s . "$to/usr/share/wine/wine"                # where the server looks for l_intl.nls
  rm -rf "$from"
}

# Debian 13's Wine needs glibc 2.38.
wine_runs_here() { "$1/usr/lib/wine/wineserver64" --version >/dev/null 2>&1; }

# use_own_libc FINAL DIR: has the Wine in DIR run on the glibc beside it, once DIR is renamed FINAL.
use_own_libc() {
  local program
  for program in wine64 wineserver64; do
    patchelf --set-interpreter "$1/libc/ld-linux-x86-64.so.2" --force-rpath \
      --set-rpath "$1/libc" "$2/usr/lib/wine/$program"
  done
}

# install_wine FINAL DIR: unpacks into DIR a Wine that will run here once DIR is renamed FINAL.
install_wine() {
  unpack_wine "$2"
  cp -r "$2/usr/lib/wine" "$2/unpatched"
  wine_runs_here "$2" || use_own_libc "$1" "$2"
}

# Sets `wine` to the folder of a Wine that runs on this machine.
need_wine() {
  wine=${cache:?}/wine-2
  need_packages "${run_packages[@]:?}"
  once "$wine" install_wine "$wine"
  choose_lavapipe
}
