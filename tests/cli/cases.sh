# shellcheck shell=bash
# The commands as a user meets them. Each test_ function starts in an empty folder.

test_usage() {
  expect 0 info
  said '^adapter 0: '
  expect 2 verify --no-such-option
  expect 2 verify --filter 'no such fixture'
  echo '{"size": [8, 8], "elemnts": []}' >typo.json
  expect 2 verify typo.json
  said 'typo.json.*elemnts.*elements'
  expect 3 verify --filter smoke-panel --adapter 'no such card'
  expect 2 verify "${root:?}/fixtures/images/noise.png"
  said 'is an image.*glassproof diff'
}

test_verify() {
  scene 'my scenes/玻璃 & co.json'
  expect 0 verify "$PWD/my scenes" --out 'the report'
  has 'the report/results.json' '^  "passed": true'
  has 'the report/results.json' '"unconstrained":0'
  has 'the report/junit.xml' '玻璃 &amp; co'
  has 'the report/results.json' '"compiler": ?"shipped bytecode, from Microsoft'
  exists 'the report/index.html'
  (($(grep -vc ' s)$' "${work:?}/output") <= 8)) || fail "a passing run says too much"
  said '^Compiler: shipped bytecode'
  expect 0 verify 'my scenes' --verbose
  said '^blur_h +direct +rgba8'

  darken_blur
  expect 1 verify 'my scenes' --shaders shaders --out failed
  said 'blur_h fails on the direct path'
  has failed/results.json '"passed":false,"first_failing_pass":"blur_h"'
  exists failed/failures/001-*-{reference,gpu,diff}.png

  break_blur
  expect 2 verify 'my scenes' --shaders shaders
  said 'blur.hlsl.[0-9]+.*undeclared'
}

test_an_optimisation() {
  local few=(--filter 'blur-*st')
  mkdir paired moved
  cp "$root/tests/cli/paired_blur.hlsl" paired/blur.hlsl
  sed 's/(tap + second/(tap + (tap == 1 ? 0.25 : 0) + second/' paired/blur.hlsl >moved/blur.hlsl
  expect 0 verify "${few[@]}" --shaders paired
  said '^Equivalent to the formulas on these scenes: blur_h, blur_v \(blur.hlsl\)'
  expect 1 verify "${few[@]}" --shaders moved
  expect 0 compare "$root/shaders" paired "${few[@]}"
  said '^Verdict: equivalent'
  expect 1 compare "$root/shaders" moved "${few[@]}"
  said 'blur_h +direct .* changed'
}

test_an_intended_change() {
  scene a.json
  mkdir shaders
  sed 's/0\.715/0.65/' "$root/shaders/color.hlsli" >shaders/color.hlsli
  expect 1 verify a.json --shaders shaders --out red
  said '^Cause: saturation fails in 1 scene \(paths: direct, pixel, compute\)'
  said 'changed +color.hlsli'
  said 'at fault +shader'
  exists red/failures/*-{direct,pixel,compute}-diff.png
  expect 0 verify --filter smoke-panel --shaders shaders --accept
  expect 0 verify a.json --shaders shaders
  said '^Accepted, and not proved against the formulas: glass'
  sed -i 's/0\.65/0.6/' shaders/color.hlsli
  expect 1 verify a.json --shaders shaders
  cp "$root/shaders/color.hlsli" shaders
  expect 0 verify a.json --shaders shaders --accept
  [[ -z $(ls shaders/accepted) ]] || fail "a record outlives its edit"
}

test_accept_removes_only_what_is_obsolete() {
  mkdir shaders
  sed 's/1\.5 \* radius/1.56 * radius/' "$root/shaders/panel.hlsli" >shaders/panel.hlsli
  expect 0 verify --shaders shaders --accept --filter size-220
  cp -r shaders/accepted kept
  expect 0 verify --shaders shaders --accept --filter shape-square-corners
  said '^Kept records of glass.hlsl'
  diff -r shaders/accepted kept || fail "a record is lost"

  sed 's/1\.5 \* radius/radius + 0.5 * radius/' "$root/shaders/panel.hlsli" >shaders/panel.hlsli
  expect 0 verify --shaders shaders --accept --filter size-220
  said '^Removed records of glass.hlsl: it now draws what the formulas say'
  has glassproof-out/results.json '"accepted": \[\]'
}

# A file or a record of the first release has no revision.
test_what_another_release_left_is_named() {
  mkdir shaders
  sed -e 's/1\.5 \* radius/1.56 * radius/' -e '/REVISION_/d' "$root/shaders/panel.hlsli" >shaders/panel.hlsli
  expect 2 verify --shaders shaders --filter size-220
  said 'copied from an earlier release.*: panel.hlsli. Delete'

  darken_blur
  sed -i 's/1\.5 \* radius/1.56 * radius/' shaders/panel.hlsli
  expect 0 verify --shaders shaders --accept --filter size-220
  [[ ! -e shaders/accepted/blur.ps.r15.revisions ]] || fail "a record of the blur is not as in the first release"
  rm shaders/accepted/*.revisions
  expect 2 verify --shaders shaders --filter size-220
  said 'accepted/glass.*was accepted with an earlier release.*verify --accept again'
  expect 0 verify --shaders shaders --accept --filter size-220
  expect 0 verify --shaders shaders --filter size-220
}

test_edits_that_did_not_run() {
  scene a.json
  mkdir shaders
  sed 's/return sum;/return sum; \/\/ a comment/' "$root/shaders/blur.hlsl" >shaders/blur.hlsl
  expect 0 verify --filter blur-zero --shaders shaders
  darken_blur
  echo '{"size": [8, 8]}' >bare.json
  expect 1 verify bare.json --shaders shaders
  said '^INCONCLUSIVE: No scene ran some of the edited code'
  said 'blur.hlsl:10: no scene ran a shader that it changes'
  has glassproof-out/results.json '"outcome": "inconclusive"'

  edit_blur_shader 'return sum;' 'if (pixel.x > 5000) return 0; return sum;'
  expect 1 compare "$root/shaders" shaders --filter blur-least
  said 'blur.hlsl:10: blur.ps.r15 ran, but no pixel took this branch'
  said '^Verdict: inconclusive'
}

test_shards() {
  scene scenes/a.json
  scene scenes/b.json
  scene scenes/c.json
  expect 0 verify scenes --shard 1/2 --out 1
  expect 0 verify scenes --shard 2/2 --out 2
  expect 2 verify scenes --shard 3/2
  expect 2 merge 1 --out all
  said 'missing shard 2/2'
  expect 2 merge 1 2 --out 2
  expect 0 merge 2 1 --out all
  has all/results.json '"scene_count": 3,'
}

test_wines_compiler() {
  scene a.json
  expect 0 verify --filter smoke-panel --compiler wine # test_mutate has it compile the rest
  has glassproof-out/results.json '"compiler": ?"Wine.s d3dcompiler_47.dll'

  mkdir shaders # with the edited file alone
  needs_microsofts <"$root/shaders/blur.hlsl" >shaders/blur.hlsl
  expect 2 verify a.json --shaders shaders --compiler wine
  said 'isnan'
  said '--compiler microsoft'
  mv shaders/blur.hlsl shaders/blurr.hlsl
  expect 2 verify a.json --shaders shaders
  said 'blurr.hlsl: no pass uses.*"blur.hlsl"'

  GLASSPROOF_D3DCOMPILER=a.json expect 2 info --compiler microsoft
  said 'a.json: is not a 64-bit d3dcompiler_47.dll'
}

test_microsofts_compiler() {
  expect 0 info
  grep -q '^shader compiler: Microsoft' "$work/output" || exit 77 # skipped: it was never fetched
  said '^shader compiler: Microsoft.s d3dcompiler_47.dll 10\.[0-9]+\.[0-9]+'
  scene a.json
  mkdir shaders
  needs_microsofts <"$root/shaders/blur.hlsl" >shaders/blur.hlsl
  expect 0 verify a.json --shaders shaders --compiler microsoft
  said '^Compiler: Microsoft.*, for blur.hlsl; shipped bytecode for the rest'
}

test_render_and_diff() {
  scene a.json
  scene b.json 9
  expect 0 render a.json -o gpu.png --dump passes
  exists passes/0-{blur_h,blur_v,shadow,composite}.png passes/0-distance.pfm
  has passes/0-distance.pfm '^64 48$'
  expect 0 render a.json -o a.png --backend reference
  expect 0 render b.json -o b.png --backend reference
  expect 0 diff gpu.png a.png --tolerance 4
  expect 1 diff a.png b.png -o heat.png
  exists heat.png
  expect 2 diff a.png missing.png
  said missing.png
}

# baseline MILLISECONDS: a bench.json in which the one benchmark took that long, three times.
baseline() {
  local row="{\"name\": \"pass/blur_h/direct/160x90\", \"real_time\": $1, \"time_unit\": \"ms\"}"
  echo "{\"context\": {\"adapter\": \"other\"}, \"benchmarks\": [$row, $row, $row]}" >baseline.json
}

test_bench() {
  local one=(bench --resolutions 160x90 --filter pass/blur_h/direct)
  baseline 100000
  expect 0 "${one[@]}" --baseline baseline.json --out timed
  said 'adapter differs'
  has timed/bench.json '"name": "pass/blur_h/direct/160x90'
  has timed/bench.json '"compiler": "shipped bytecode'
  exists timed/bench.html

  baseline 0.000001
  expect 1 bench --resolutions 160x90 --baseline baseline.json \
    --filter 'pass/blur_h/direct|startup/layer-prepared|(gaussian-12|dual-kawase)/pixel'
  said 'layer-prepared +auto +[0-9]'
  said 'from a true Gaussian: 0\.[0-9]+ at worst'      # ours
  said 'from a true Gaussian: [1-9][0-9.]+ at worst' # dual Kawase
  said 'pass/blur_h/direct/160x90: .* was '

  darken_blur
  expect 1 "${one[@]}" --shaders shaders --out refused
  [[ ! -e refused/bench.json ]] || fail "timed shaders that fail verification"
}

test_sweep() {
  expect 0 sweep --count 6 --out clean
  has clean/results.json '"scene_count": 6,'
}

test_mutate() {
  expect 2 mutate --fixtures 'no such fixture'
  expect 0 mutate --compiler wine --fixtures 'smoke-*' --filter blur.hlsl --sample 3 --seed 1 --out mutants
  has mutants/mutants.json 'blur.hlsl'
  has mutants/mutants.json '"outcome": "caught"'
}

# The good shaders take three scenes, so each fault meets a worker's first mutant.
test_mutants_with_no_verdict() {
  local two=(mutate --compiler wine --fixtures blur-least --filter blur.hlsl --sample 2 --seed 1)
  GLASSPROOF_SIMULATE=crash:3 expect 2 "${two[@]}"
  said '^0 caught, 0 survived, 0 did not compile'
  said '0 hung, 2 crashed, 0 lost the device'
  has glassproof-out/mutants.json '"crashed": 2,'
  GLASSPROOF_SIMULATE=lost:3 expect 2 "${two[@]}"
  said '0 hung, 0 crashed, 2 lost the device'
  GLASSPROOF_SIMULATE=hang:3 GLASSPROOF_GPU_TIMEOUT=5 expect 2 "${two[@]}"
  said '2 hung, 0 crashed, 0 lost the device'
  GLASSPROOF_SIMULATE=lost:0 expect 3 "${two[@]}"
  has glassproof-out/mutants.json '"error": "the device failed before any mutation"'
}

test_nothing_is_lost() {
  scene d/s.json
  mv d/noise.png d/0-glass.png
  sed -i s/noise/0-glass/ d/s.json
  expect 2 render d/s.json -o out.png --dump d
  said '0-glass.png: the output would overwrite an input'
  cp d/s.json d/results.json
  expect 2 verify d/results.json --out d
  cmp d/{s,results}.json
  expect 2 verify d/s.json --out /proc/out --adapter 'no such card'
  said 'cannot write'
}

test_the_users_files_stay() {
  local shader=$root/docs/examples/check/blur.hlsl
  mkdir -p out/failures
  echo mine | tee out/{expected,before,diff}.png >out/failures/001-a-blur_h-direct-gpu.png
  cp -r out kept
  expect 2 check "$shader" --size 16x16 --out out
  said 'expected.png: glassproof did not write this file'
  expect 2 compare "$shader" "$shader" --size 16x16 --out out
  diff -r out kept || fail "a refused run changed the folder"

  rm {out,kept}/expected.png
  scene a.json
  expect 0 check "$shader" --size 16x16 --out out
  expect 0 check "$shader" --size 16x16 --out out --candidate out/gpu.png
  exists out/gpu.png
  expect 0 verify a.json --out out
  [[ ! -e out/gpu.png ]] || fail "the last report's picture outlives it"
  [[ $(diff -r out kept | grep -vc '^Only in out') == 0 ]] || fail "a file of the user's is lost"
}

test_an_error_is_the_report() {
  local shader=$root/docs/examples/check/blur.hlsl
  echo 'float4 main() : SV_Target { return oops; }' >broken.hlsl
  expect 0 check "$shader" --size 16x16 --out passed
  stops() { # STATUS ERROR ARGS...
    rm -rf out && cp -r passed out
    expect "$1" "${@:3}" --out out
    has out/results.json '^  "passed": false'
    has out/results.json "^  \"error\": \".*$2"
    has out/junit.xml "<error message=\".*$2"
    has out/index.html "$2"
  }
  stops 2 oops check broken.hlsl
  stops 2 oops compare "$shader" broken.hlsl
  stops 2 'no such file' verify missing.json
  stops 2 'no such' merge missing
  stops 3 'no such card' sweep --adapter 'no such card'
  stops 2 'candidate: is empty' check "$shader" --candidate ''
  stops 2 'shaders: is empty' verify --shaders ''
  expect 2 bench --baseline ''
  expect 2 bench --filter ''
  expect 2 verify --out ''
  expect 2 merge passed --out passed --no-such-option
  has passed/results.json '^  "passed": true'
}

test_clear_refusals() {
  echo '{"size": [6400, 6400]}' >large.json
  GLASSPROOF_MEMORY=1000 expect 2 verify large.json
  said '6400x6400 frame needs about [0-9.]+ GB'

  local name
  for name in a:b 'what?' con; do
    rm -rf odd
    scene "odd/$name.json"
    expect 2 verify odd
    said 'on Windows, and so under Wine, .*; rename it'
  done
}

test_include_cycles() {
  local compiler compilers=(wine)
  expect 0 info
  if grep -q '^shader compiler: Microsoft' "$work/output"; then compilers+=(microsoft); fi
  mkdir shaders
  printf '#include "%s.hlsli"\n' b b >shaders/a.hlsli
  echo '#include "a.hlsli"' | tee shaders/b.hlsli >shaders/blur.hlsl
  scene a.json
  for compiler in "${compilers[@]}"; do
    expect 2 check shaders/blur.hlsl --compiler "$compiler"
    said 'cycle.*a.hlsli -> .*b.hlsli -> .*a.hlsli'
    expect 2 render a.json -o a.png --path direct --shaders shaders --compiler "$compiler"
    said 'cycle.*a.hlsli -> b.hlsli -> a.hlsli'
  done

  printf '%s\n' '#ifndef ONCE' '#define ONCE' '#include "guarded.hlsl"' \
    'float4 main() : SV_Target { return 1; }' '#endif' >guarded.hlsl
  expect 0 check guarded.hlsl --size 8x8
}

test_watch() {
  scene a.json
  cp -r "${root:?}/shaders" .
  start verify a.json --shaders shaders --watch
  eventually said_times 1 '^Watching'
  said '1 passed, 0 failed'
  break_blur
  eventually said_times 1 undeclared
  darken_blur
  eventually said_times 1 '0 passed, 1 failed'
  echo '{"size": [8, 8]}' >a.json # no panel, so no blur
  eventually said_times 2 '1 passed, 0 failed'
  press_ctrl_c
}

test_ctrl_c() {
  darken_blur # so that pictures are being written
  mkdir out
  start verify --shaders shaders --out out
  eventually said_times 2 ' FAIL '
  press_ctrl_c
  only_whole_files out
  has out/results.json '^  "error": "the run was stopped'
}

test_killed() {
  start verify
  eventually said_times 1 '^\[1/'
  disown "${started:?}"
  kill -KILL "$started"
  eventually nothing_left_running
}

test_full_disk() {
  unshare -rm true 2>/dev/null || exit 77 # skipped: no way to mount a small disk
  scene a.json
  darken_blur
  mkdir disk
  # shellcheck disable=SC2016  # expanded inside the namespace, which the disk does not outlive
  local glassproof=(unshare -rm bash -c 'mount -t tmpfs -o size=32k none disk && "$@"
    status=$?; cp -r disk kept; exit $status' - "${glassproof[@]}")
  expect 2 verify a.json --shaders shaders --out disk
  said 'disk/'
  only_whole_files kept
}

test_two_runs_at_once() {
  scene a.json
  darken_blur
  timeout 240 "${glassproof[@]}" verify a.json --out good >good.log 2>&1 &
  expect 1 verify a.json --shaders shaders --out bad
  wait $! || fail "the other run failed: $(cat good.log)"
  has good/results.json '^  "passed": true'
  has bad/results.json '^  "passed": false'
}

test_one_run_to_a_folder() {
  scene a.json
  start verify a.json --watch --out out
  eventually said_times 1 '^Watching'
  expect 2 verify a.json --out out
  said 'out: another run is using this folder'
  has out/results.json '^  "passed": true'
  disown "${started:?}"
  kill -KILL "$started"
  eventually nothing_left_running
  expect 0 verify a.json --out out
}

test_device_faults() {
  local fault
  scene scenes/a.json
  scene scenes/b.json
  for fault in lost hang; do
    GLASSPROOF_SIMULATE=$fault:1 GLASSPROOF_GPU_TIMEOUT=5 expect 3 verify scenes --out "$fault"
    has "$fault/results.json" '^  "passed": false'
    has "$fault/results.json" '^  "error": ".+"'
    has "$fault/results.json" '"scene_count": 1,'
    has "$fault/junit.xml" '<error '
  done
}
