# shellcheck shell=bash
# The cases of `capture`, and of the commands that take a capture.

sample=$(dirname "${glassproof[1]:?}")/frame_sample.exe

# The sample's shaders need Microsoft's compiler, for their barriers and their lines.
need_compiler() {
  # shellcheck disable=SC2016  # expanded by that shell
  bash -c '. "$0/tools/runtime/build.sh" && need_microsoft_compiler' "${root:?}"
}

# capture_sample FOLDER WORD...: its third frame.
capture_sample() { expect 0 capture --frame 2 -o "$1" -- "$sample" "${@:2}"; }

picture() { grep -o '^picture [0-9]*' "${work:?}/output"; }

# use_page FOLDER: runs page_checks.js on its page, if there is a browser.
use_page() {
  command -v chromium >/dev/null || return 0
  cat "$1/index.html" - "$root"/tests/{report/browser_tools.js,frame/page_checks.js} <<<'<script>' >"$1/used.html"
  echo 'runChecks(checkFrame);</script>' >>"$1/used.html"
  TMPDIR=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --disable-component-update --user-data-dir=profile --virtual-time-budget=100000 --window-size=1280,900 \
    --dump-dom "file://$PWD/$1/used.html" 2>/dev/null | sed -n '/<output>[^<]*$\|<output>.*<.output>/,$p' |
    sed 's/.*<output>/<output>/' >"$work/output"
  said '^<output>ok</output>'
}

test_capture() {
  need_compiler
  mkdir game && cp "$sample" game
  "${glassproof[0]}" game/frame_sample.exe deferred samples=4 >"$work/output"
  local own
  own=$(picture)
  expect 0 capture --frame 2 -o frame -- game/frame_sample.exe deferred samples=4
  [[ $(picture) == "$own" ]] || fail "it draws another picture while it is captured"
  [[ $(ls -A game) == frame_sample.exe ]] || fail "the program's folder was changed"
  said '^Captured frame 2 of frame_sample.exe: 25 calls, of which 10 draw'
  has frame/job.json '"name":"Banner","parent":2'
  has frame/job.json '"name":"cube.s indices"'

  mv frame 'moved 帧'
  expect 0 check 'moved 帧/job.json'
  said "^Replay: .*the program's own, bit for bit"
  has glassproof-out/results.json '^  "judged": 10,'
  exists glassproof-out/{index.html,junit.xml,gpu.png,calls/thumbnails-1.png}
  expect 0 check 'moved 帧/job.json' --replay
  has glassproof-out/results.json '^  "same_picture": true,'
}

test_capture_faults() {
  need_compiler
  # planted WORD CALL PARTY KIND LINE
  planted() {
    capture_sample "$1" "$1"
    expect 1 check "$1/job.json" --adapter none --out "$1/report"
    has "$1/report/results.json" "^  \"first_failure\": $2,"
    has "$1/report/results.json" "^  \"fault\": \"$3\","
    has "$1/report/results.json" "\"spoilt\":\[\{\"call\":$2,[^{]*\}\]"
    said "^sample.hlsl:$(grep -nF "$5" "$root/tests/frame/sample/sample.hlsl" | cut -d: -f1): hazard: .*\[$4\]"
  }
  planted barrier 19 shader missing-barrier 'quarter[id] ='
  planted small 22 program small-constant-buffer 'lerp(top, bottom'
  planted unbound 13 program unbound-resource 'albedo.Sample'
  planted clear 19 program unwritten-target 'badge.SampleLevel'
  expect 1 check clear/report/call-19/job.json --adapter none
  said '\[unwritten-target\]'
  expect 0 check clear/job.json --allow unwritten-target --adapter none
  # With any other numbers too, this never gives anything but the top's colour.
  sed 's/lerp(top, bottom, [^;]*;/flat.uv.y > 0.5 \&\& bottom.x > 50 ? 0.5 : top;/' "$root/tests/frame/sample/sample.hlsl" >chance.hlsl
  expect 1 check small --replace Gradient=chance.hlsl:Gradient
  said 'hazard: a constant buffer is too small'
  capture_sample mips mips
  expect 1 check mips --adapter none
  said 'it reads tiles .unwritten-target.'
  for slip in 'uav/still bound as a compute shader' 'depth/do not go together' 'mapped/overlay is still mapped'; do
    capture_sample slip "${slip%/*}" samples=4
    expect 1 check slip --adapter none
    said "${slip#*/}.*\[invalid-call\]"
  done
  rm slip/job.json
  expect 2 check slip
  said 'lacks its job.json'
  planted pow 7 shader pow-of-negative 'pow(facing'
  said 'scene has NaN from call 7 \[nan-input\]'
  use_page pow/report
  expect 0 capture --draws 12:19 -o late -- "$sample" offscreen pow
  expect 1 check late/job.json --adapter none
  said 'scene holds NaN that no judged call of the capture made'
  expect 0 check pow/report/call-7/job.json --replace "Gloss=$root/tests/frame/sample/sample.hlsl:Gloss"
}

test_capture_omissions() {
  need_compiler
  # left_out WORD CALL TEXT [WORD]
  left_out() {
    capture_sample frame "$1" "${@:4}"
    expect 1 check frame --adapter none
    has glassproof-out/results.json "^  \"first_failure\": $2,"
    has glassproof-out/results.json '^  "fault": "program",'
    said "it reads $3 .unwritten-buffer."
  }
  left_out uv 18 'TEXCOORD0 from overlay'
  left_out ring 22 'POSITION0 from overlay'
  left_out tint 9 'tint from object' deferred
  said '^sample.hlsl:30: hazard'
  expect 1 check glassproof-out/call-9 --adapter none --out saved
  said 'tint from object .unwritten-buffer.'
  expect 0 check frame --allow unwritten-buffer
  said "^Replay: .*the program's own, bit for bit"
}

test_capture_modes() {
  need_compiler
  capture_sample frame tessellated reused
  expect 1 check frame/job.json
  said 'not judged +1, since it is tessellated: call 22'
  said "^Replay: .*the program's own, bit for bit"
  expect 0 check frame/job.json --min-judged 0.9 --save-call 19 --adapter none
  expect 0 check glassproof-out/call-19/job.json --replay
  said '^1 call, of which 1 draw'

  echo mine >frame/notes.txt
  expect 0 capture --draws 12:15 -o frame -- "$sample" offscreen deferred
  said '^Captured draws 12:15 .*of which 3 draw'
  [[ $(echo frame/* frame/shaders/*) == *notes.txt*frame/shaders/ps-2.cso\ frame/shaders/vs-1.cso ]] ||
    fail "the folder holds: $(find frame)"
  expect 0 check frame/job.json
  expect 0 capture -o frame -- "$sample" frames=6 press=2
  said '^Captured frame 3 '

  # By then, the commands of its lists have not been kept for a long time.
  expect 0 capture --frame 250 -o late -- "$sample" frames=100000 deferred cubes=100 width=32 height=16
  said 'of which 104 draw'
  said '^Closing frame_sample.exe'
}

test_capture_endings() {
  need_compiler
  expect 1 capture --frame 1 -o frame -- "$sample" crash=1
  said 'cut short: frame_sample.exe crashed .*access violation'
  expect 1 check frame/job.json --adapter none
  said '^INCONCLUSIVE: The capture is cut short'
  has glassproof-out/results.json '^  "judged": 6,'

  start capture --draws 0: -o stopped -- "$sample" frames=100000
  eventually grep -qs Present stopped/.recording/journal
  press_ctrl_c
  has stopped/job.json '"cut_short":"Ctrl-C ended it"'

  cp frame/job.json before.json
  expect 2 capture --frame 9 -o frame -- "$sample" quit=1
  said 'exited with status 7 early, after 1 frame and 16 draws'
  cmp frame/job.json before.json || fail "the earlier capture was lost"
  expect 2 capture --frame 1 -o none -- "$sample" idle
  said 'never made a Direct3D 11 device'
  expect 2 capture --frame 1 -o none -- "$sample" offscreen
  said 'never presents, give --draws'
  cp "$sample" narrow.exe
  printf '\x4c\x01' | dd of=narrow.exe bs=1 seek=$(($(od -An -tu4 -j60 -N4 narrow.exe) + 4)) conv=notrunc status=none
  expect 2 capture --frame 1 -o none -- narrow.exe
  said 'is a 32-bit program'
  [[ ! -e none ]] || fail "an empty folder was left"

  mkdir mine && echo '{"passes": []}' >mine/job.json
  expect 2 capture --frame 1 -o mine -- "$sample"
  said 'is no part of an earlier capture'
  mv frame/contents.bin . && ln -s "$PWD/contents.bin" frame
  expect 2 check frame/job.json
  said "leads out of the capture's folder"
}

test_capture_changes() {
  need_compiler
  capture_sample frame width=160 height=90
  edit() { sed "$1" "$root/tests/frame/sample/sample.hlsl" >edited.hlsl; }
  edit ''
  expect 0 compare frame/job.json --replace Matte=edited.hlsl:Matte --replace Cube=edited.hlsl:Cube
  has glassproof-out/results.json '"verdict": "identical"'
  edit 's|1.6 \* color / (1 + color)|1.6 - 1.6 / (1 + color)|'
  expect 0 compare frame/job.json --replace ToneMap=edited.hlsl:ToneMap
  said '^  all calls +replay'
  edit 's/lit = 0.25/lit = 0.26/'
  expect 1 compare frame/job.json --replace Matte=edited.hlsl:Matte
  said 'differ in .* in 5 of 5 calls. The first is call 5'
  expect 0 bench frame/job.json --replace Matte=edited.hlsl:Matte
  has glassproof-out/bench.json 'frame/all calls/replay/160x90'
  edit 's/float lit = /float lit = tint.a > 2 ? sqrt(tint.r) : /'
  expect 1 compare frame/job.json --replace Matte=edited.hlsl:Matte
  said 'never exercises what differs'
  expect 2 compare frame/job.json --replace Mat=edited.hlsl
  said 'It has: Cube, Matte'
}

test_capture_foreign() {
  local trial=("$root/tests/frame/foreign/trial" .)
  {
    "${trial[@]}" imgui
    "${trial[@]}" wine test_{color_mask,scissor,swapchain_flip,instanced_draw,uav_counters,depth_stencil_sampling} \
      test_{deferred_context_rendering,constant_buffer_offset,tgsm,draw_depth_only,clear_depth_stencil_view,copy_subresource_region}
  } >"$work/output"
  said '^imgui passed '
  # Each judges all its draws. The driver is at fault in none, and each replay is exact.
  said_times 9 '^[a-z_]+ [a-z]+ ([1-9][0-9]*) \1 0 true$' || fail "a capture is not judged in full"
  # These end in no picture: two write only buffers, and one only clears.
  said_times 2 '^test_(uav_counters|tgsm) [a-z]+ ([1-9][0-9]*) \2 0 null$' || fail "a dispatch is not judged"
  said '^test_clear_depth_stencil_view inconclusive 0 0 0 null$'
}
