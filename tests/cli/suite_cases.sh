# shellcheck shell=bash
# The cases of commands on folders of a user's own shaders.

# Two shaders that share a header, of which one has three permutations.
shader_folder() {
  mkdir -p shaders/lib
  echo 'float4 Curve(float4 c) { return c / (1 + c); }' >shaders/lib/curve.hlsli
  pixel_shader shaders/tone.hlsl 'return Curve(src.Sample(s, uv) * N);' $'\n#include "lib/curve.hlsli"'
  pixel_shader shaders/copy.hlsl 'return src.Sample(s, uv) * gain;' 'float gain;'
  echo '{"size": [24, 24], "cases": [{"shader": "tone.hlsl", "matrix": {"N": [1, 2, 3]}}]}' >shaders/glassproof.json
}

test_a_suite_from_folder_to_regression() {
  shader_folder
  git init -q .
  local ours=(--compiler microsoft)
  expect 0 check shaders "${ours[@]}" --accept --set gian=2
  said '^PASS: 4 cases: 4 passed'
  said '^warning: no case has these names.*gian'
  has glassproof-out/junit.xml 'tests="4"'
  expect 0 check shaders "${ours[@]}" --set gian=2
  said 'not computed again: 4'

  sed -i 's|1 + c|1.1 + c|' shaders/lib/curve.hlsli
  echo 'float4 main() : SV_Target { return oops; }' >shaders/broken.hlsl
  (cd shaders && expect 2 check . "${ours[@]}" --annotate --out ../report)
  said '^FAIL: 5 cases: 3 failed, 1 refused, 1 passed'
  said '^::error file=shaders/broken.hlsl,line=1,'
  said_times 1 ': changed: '
  has report/results.sarif '"uri":"shaders/tone.hlsl"'
  exists report/cases/tone-*N-1*/change/{before,after,diff}.png

  # A shader by itself is held to its record too.
  expect 1 check shaders/tone.hlsl -D N=2 "${ours[@]}" --size 8x8 --out one
  said '^Against its record: changed'
  exists one/change/diff.png
  expect 0 check shaders/tone.hlsl -D N=4 "${ours[@]}" --size 8x8 --out one
  [[ ! -e one/change ]] || fail "the pictures of an earlier change are left"
  expect 2 check shaders --accept --shard 1/2
  expect 2 check shaders --filter nothing
}

test_the_shards_of_a_suite_merge() {
  shader_folder
  echo 'float4 Curve(float4 c) { return sqrt(c - 0.5); }' >shaders/lib/curve.hlsli
  expect 1 check shaders --compiler microsoft --shard 1/2 --out runs/1
  expect 1 check shaders --compiler microsoft --shard 2/2 --out runs/2
  expect 0 check shaders/copy.hlsl --compiler microsoft --size 8x8 --out runs/alone
  expect 2 merge runs/1 --out all
  said 'missing shard 2/2'
  expect 1 merge runs/* --out all
  said '^FAIL: 5 cases: 3 failed, 2 passed'
  said_times 2 'curve.hlsli:1: hazard' && fail "one hazard is told twice"
  exists all/run-2/cases/tone-*/index.html all/run-3/gpu.png all/results.sarif
}

test_a_suite_is_watched() {
  shader_folder
  start check shaders --compiler microsoft --watch
  eventually said_times 1 '^Watching'
  sed -i 's|1 + c|2 + c|' shaders/lib/curve.hlsli
  eventually said_times 2 '^Watching'
  said 'not computed again: 1'
  cp shaders/copy.hlsl shaders/more.hlsl
  eventually said_times 1 '^PASS: 5 cases'
  press_ctrl_c
}

test_a_suite_outlives_a_lost_device() {
  shader_folder
  GLASSPROOF_SIMULATE=lost:3 expect 3 check shaders --compiler microsoft --search 0
  said 'the device was lost'
  has glassproof-out/results.json '"case_count": 4'
  has glassproof-out/results.json '"passed": false'
}

test_a_suite_outlives_crashes_and_hangs() {
  shader_folder
  local quick=(--search 0 --size 8x8)
  # Each worker's device lasts for a case or two, and no case is at fault.
  GLASSPROOF_SIMULATE=crash:4 expect 0 check shaders --compiler microsoft "${quick[@]}"
  said 'crashed or hung. Starting again'
  said '^PASS: 4 cases'
  GLASSPROOF_SIMULATE=crash:0 expect 2 check shaders --compiler microsoft "${quick[@]}" --fresh --filter copy --accept
  said 'copy.hlsl: refused: it crashes the driver or the compiler'
  [[ ! -e shaders/accepted ]] || fail "a crash was accepted"

  # Wine's preprocessor never ends on this.
  printf '%s\n' '#define A(x) B(x)' '#define B(x) A(x)' 'float4 main() : SV_Target { return A(1); }' >shaders/endless.hlsl
  GLASSPROOF_COMPILE_TIMEOUT=5 expect 2 check shaders --compiler wine "${quick[@]}"
  said 'endless.hlsl: refused: the compiler hangs'
  said '^FAIL: 5 cases: 1 refused, 4 passed'

  start check shaders --compiler wine "${quick[@]}"
  eventually grep -q 'stopped, or is still going' glassproof-out/results.json
  press_ctrl_c
  said_times 1 'crashed' && fail "Ctrl-C was taken for a crash"
  GLASSPROOF_COMPILE_TIMEOUT=soon expect 2 check shaders
  has glassproof-out/results.json 'must be a number of seconds'
}

test_a_function_is_called() {
  shader_folder
  expect 0 check shaders/lib/curve.hlsli --function Curve --args 0,1,2,3 --expect 0,0.5,0.6667,0.75
  said '^Curve.z = 0.6666667, in .0.66666'
  has glassproof-out/results.json '"value": .0.0,0.5,0.66666'
  expect 1 check shaders/lib/curve.hlsli --function Curve --args 0,1,2,3 --expect 0,0.5,0.6668,0.75
  expect 0 compile shaders/copy.hlsl -o copy.cso
  expect 0 check copy.cso --size 8x8
}

test_any_two_folders_are_compared() {
  shader_folder
  cp shaders/copy.hlsl shaders/blur.hlsl # which is also a name of the glass's
  cp -r shaders new
  sed -i 's|gain;|gain + 0.004;|;s|float gain + 0.004|float gain|' new/blur.hlsl
  expect 1 compare shaders new --compiler microsoft
  said '^FAIL: 5 cases: 1 failed, 4 passed'
  has glassproof-out/results.json '"verdict": "changed"'
  expect 0 compare shaders new --compiler microsoft --tolerance 2 --time-size 64x48
  has glassproof-out/results.json '"name":"blur.hlsl".*by at most 1.02 levels.*"verdict":"equivalent"'
  has glassproof-out/cases/blur-*/results.json '"timed_at": "64x48"'
}

# Several times, since a driver that crashes in their timing does not always.
test_two_vertex_shaders_are_timed() {
  echo 'StructuredBuffer<float> heights; float gain;
    float4 main(uint id : SV_VertexID) : SV_Position { return float4(id / 96.0, heights[id] * gain, 1, 1); }' >old.hlsl
  sed 's|id / 96.0|id / 48.0|' old.hlsl >new.hlsl
  for _ in 1 2 3; do
    expect 1 compare old.hlsl new.hlsl --compiler microsoft --size 64x64
    said '^  main +vertex .* changed'
  done
}

test_a_job_is_timed() {
  local job=${root:?}/docs/examples/check/job.json
  expect 0 bench "$job" --resolutions 32x32,64x64 --out first
  has first/bench.json '"name": "pass/[^/]*/pixel/64x64'
  has first/bench.json '"name": "frame/all passes/device/32x32'
  exists first/bench.html
  sed -E 's/("real_time": )[^,]*/\11e-9/' first/bench.json >quick.json
  expect 1 bench "$job" --resolutions 256x256,64x64 --filter 64x64 --baseline quick.json
  said '^SLOWER pass/'
  expect 0 compare "$job" "$job" --time-size 48x48
  said '^Times at 48x48'
}
