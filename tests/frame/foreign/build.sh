# shellcheck shell=bash
# Builds programs that nobody here wrote, from Debian's sources and unchanged. Each function fills
# the folder that it is given.

foreign=${root:?}/tests/frame/foreign
cc=(x86_64-w64-mingw32-gcc-posix -w)

build_imgui() {
  local from=${sources:?}/imgui
  x86_64-w64-mingw32-g++-posix -w -static -DUNICODE -DIMGUI_IMPL_WIN32_DISABLE_GAMEPAD -I"$from"{,/backends} \
    "$from"/{examples/example_win32_directx11/main,imgui_demo}.cpp "${builds:?}/mingw/libimgui.a" \
    -ld3d11 -ld3dcompiler -ldwmapi -limm32 -lgdi32 -o "$1/imgui.exe"
}

# Also lists its tests in `names`, but for one that hangs on DXVK by itself, and one whose draws make
# a billion stores each.
build_wine_tests() (
  say "building Wine's tests of Direct3D 11"
  trixie_download "$1" source --download-only --tar-only wine
  cd "$1" && mkdir wine || exit
  tar -xf wine_*.orig.tar.?z --wildcards --transform 's|.*/||' \
    '*/dlls/d3d11/tests/d3d11.c' '*/include/wine/test.h' '*/include/wine/debug.h'
  mv test.h debug.h wine
  echo 'enum wined3d_renderer { WINED3D_RENDERER_VULKAN };' >wine/wined3d.h # all that they need of it
  sed -n '/^START_TEST/,$p' d3d11.c | tr -d '\n' | tr ';' '\n' |
    sed -nE -e 's/.*(queue_[a-z0-9_]+\(.*(test_[a-z0-9_]+)\)).*/ONE(\2, \1)/p;t' \
      -e 's/.* (test_[a-z0-9_]+)\(\).*/ONE(\1, \1())/p' >tests.inc
  sed -E 's/ONE\(([^,]+),.*/\1/' tests.inc | sort -u |
    grep -vxE 'test_(compressed_format_compatibility|ps_cs_uav_binding)' >names
  "${cc[@]}" -I. "$foreign/wine_tests.c" -ld3d11 -ldxgi -ld3dcompiler -lgdi32 -lntdll -o d3d11_test.exe
  rm -r wine_*.tar.?z wine d3d11.c
)

sdl_programs=(testsprite2 testdraw2 testgeometry testrendertarget testrendercopyex testscale
  testviewport testintersections testoverlay2 teststreaming)

build_sdl() (
  say "building SDL and its test programs"
  trixie_download "$1" source --download-only --tar-only libsdl2
  cd "$1" && mkdir source objects || exit
  tar -xf libsdl2_*.orig.tar.?z -C source --strip-components=1 --no-same-owner
  local name
  cmake -S source -B objects -G Ninja -DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw.cmake" --log-level=ERROR \
    -DCMAKE_BUILD_TYPE=None -DSDL_SHARED=OFF -DSDL_{OPENGL,OPENGLES,VULKAN,HIDAPI,WASAPI,SENSOR,HAPTIC}=OFF >/dev/null
  cmake --build objects >/dev/null
  for name in "${sdl_programs[@]}"; do
    "${cc[@]}" -Iobjects/include/SDL2 -Iobjects/include-config-none/SDL2 source/test/{"$name",testutils,testyuv_cvt}.c -Lobjects \
      -lmingw32 -lSDL2main -lSDL2_test -lSDL2 -l{winmm,imm32,gdi32,ole32,oleaut32,version,uuid,setupapi} -o "$name.exe"
  done
  cp source/test/{*.bmp,moose.dat} .
  rm -r libsdl2_*.tar.?z source objects
)
