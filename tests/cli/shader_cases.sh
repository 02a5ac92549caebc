# shellcheck shell=bash
# The cases of `check` and `compare` on a user's own shaders.

test_check() {
  cp -r "${root:?}/docs/examples" .
  local small=(--size 64x48) here=examples/check
  expect 0 check $here/grade.hlsl "${small[@]}" --set gain=1,1,1 --out good
  said '^note: scene is not given'
  has good/results.json '^  "hazards": \[\],'
  exists good/{gpu.png,expected.png,index.html,junit.xml}
  expect 0 check $here/grade.hlsl "${small[@]}" --set gain=1,1,1 --candidate good/gpu.png --adapter none
  expect 1 check $here/grade.hlsl "${small[@]}" --set gain=1,1,0.97 --candidate good/gpu.png
  exists glassproof-out/diff.png
  expect 2 check $here/grade.hlsl "${small[@]}" --candidate good/expected.png --out good
  said 'would overwrite an input'
  expect 2 check $here/grade.hlsl --set gian=1,1,1
  said 'It has: lift, gain'
  expect 1 check $here/sphere.hlsl "${small[@]}" --compiler wine
  has glassproof-out/results.json '"kind":"pow-of-negative"'
  expect 0 check $here/job.json --out job
  expect 0 check $here/job.json --candidate job/gpu.png

  mkdir -p '玻璃 x/Lib'
  echo '#include "two.hlsli"' >'玻璃 x/Lib/one.hlsli'
  echo 'float Hash(float x) { return frac(sin(x) * 43758.5453); }' >'玻璃 x/Lib/two.hlsli'
  printf '%s\r\n' '#include "lib\ONE.hlsli"' 'float4 main(float4 p : SV_Position) : SV_Target { return Hash(p.x); }' |
    iconv -t UTF-16 >'玻璃 x/hash.hlsl'
  expect 1 check '玻璃 x/hash.hlsl' "${small[@]}"
  has glassproof-out/results.json '"unconstrained": 3072,'
  printf '\nfloat4 main() : SV_Target { return oops; }' >broken.hlsl
  expect 2 check broken.hlsl
  said 'broken.hlsl.2.*oops'
}

test_compare_files() {
  local here=$root/docs/examples/check
  expect 0 compare "$here"/blur{,}.hlsl --size 96x96
  has glassproof-out/results.json '"verdict": "identical"'
  expect 0 compare "$here"/blur{,_paired}.hlsl --size 96x96
  has glassproof-out/results.json '"verdict": "equivalent"'
  sed 's/3.2307692/3.4807692/' "$here/blur_paired.hlsl" >moved.hlsl
  expect 1 compare "$here/blur.hlsl" moved.hlsl --size 96x96
  has glassproof-out/results.json '^  "time_ratio": [0-9]'
  exists glassproof-out/{before,after,diff}.png
}

# pixel_shader FILE BODY [DECLARATIONS]
pixel_shader() {
  printf '%s\n' "Texture2D src; SamplerState s; ${3:-}" \
    "float4 main(float4 p : SV_Position, float2 uv : TEXCOORD0) : SV_Target { $2 }" >"$1"
}

test_an_inconclusive_check() {
  pixel_shader gain.hlsl 'return float4(src.Sample(s, uv).rgb * exposure, 1);' 'float exposure;'
  expect 0 check gain.hlsl --size 32x32
  said '^note: exposure is not set, so it is 0\.[0-9]'
  has glassproof-out/results.json '"outcome": "passed"'
  has glassproof-out/results.json '"kind":"constant","name":"exposure","value":"0\.[0-9]'
  has glassproof-out/junit.xml '<system-out>.*not given'

  expect 1 check gain.hlsl --size 32x32 --unset zero
  [[ $(head -n 1 "${work:?}/output") == 'Inconclusive: '*flat* ]] || fail "the reason does not come first"
  local file
  for file in "$work/output" glassproof-out/{results.json,junit.xml,index.html}; do
    has "$file" 'is flat on these inputs'
    has "$file" 'exposure is not set, so it is zero'
    has "$file" '--set exposure=V'
  done
  has glassproof-out/results.json '"outcome": "inconclusive"'
  has glassproof-out/results.json '"passed": false'
  has glassproof-out/junit.xml 'failures="1"'

  # A job of version 1 has the inputs that it had.
  echo '{"version": 1, "size": [32, 32], "passes": [{"shader": "gain.hlsl"}]}' >one.json
  expect 1 check one.json
  said 'exposure is not set, so it is zero'
  expect 0 check one.json --unset generic
  sed 's/"version": 1/"version": 2/' one.json >two.json
  expect 0 check two.json

  pixel_shader half.hlsl 'return uv.x < 0.75 ? uv.y : frac(sin(p.x * p.y) * 43758.5);'
  expect 1 check half.hlsl --size 32x32
  said 'hazard: .*a sine hash'
  # Devices may weigh texels differently, which is no hazard.
  pixel_shader half.hlsl 'return uv.x < 0.75 ? uv.y : sin(src.SampleLevel(s, uv + 0.004, 0) * 200);'
  expect 1 check half.hlsl --size 32x32
  said '^next: .*--min-proved 0.77'
  expect 0 check half.hlsl --size 32x32 --min-proved 0.75
  expect 2 check half.hlsl --min-proved 75
}

test_the_options_of_check() {
  mkdir lib
  echo 'static const float k = 0.5;' >lib/k.hlsli
  printf '%s\n' '#include "k.hlsli"' 'RWTexture2D<float4> dst; float bias;' \
    'float Helper(float x) { return x; }' \
    '[numthreads(8, 8, 1)] void Fill(uint2 id : SV_DispatchThreadID) { dst[id] = k * id.x * GAIN; }' \
    'float4 Paint(float4 p : SV_Position) : SV_Target { float2 v = p; return sqrt(bias - 0.5) * v.x / 64; }' >two.hlsl
  local both=(two.hlsl -I lib -DGAIN=2 --size 16x16)
  expect 2 check "${both[@]}" -D PSHADR
  said 'PSHADR is defined, but'
  said 'no entry point named "main"\. .*--entry: Fill, Paint$'
  expect 0 check "${both[@]}" --entry Fill -D GIAN --groups 2,2 --format rgba16f
  said 'GIAN is defined, but the source never mentions it'
  said 'dst, rgba16f'
  expect 1 check "${both[@]}" --entry Fill --groups 1,2,1
  said unwritten-output
  expect 2 check "${both[@]}" --entry Fill --groups 0,1,1
  expect 2 check "${both[@]}" --entry Fill --format rgba9
  said 'rgba8, rg8'
  expect 2 check "${both[@]}" --entry Fill --format r32u
  expect 2 check "${both[@]}" --entry Paint --groups 1,1,1

  expect 0 check "${both[@]}" --entry Paint
  said 'two.hlsl.*warning.*[Tt]runcation'
  said 'only with made-up values: when bias = 0'
  expect 1 check "${both[@]}" --entry Paint --strict
}

test_the_verdicts_of_compare() {
  pixel_shader bright.hlsl 'return src.SampleLevel(s, uv, 0) * 2;'
  pixel_shader clipped.hlsl 'return min(src.SampleLevel(s, uv, 0) * 2, 1);'
  expect 1 compare bright.hlsl clipped.hlsl --size 32x32
  said '^Largest difference: 15 in SV_Target0'
  has glassproof-out/results.json '"largest_difference": 15'

  pixel_shader bright.hlsl 'return src.Sample(s, uv) * 2;'
  pixel_shader clipped.hlsl 'return min(src.Sample(s, uv) * 2, 1);'
  expect 1 compare bright.hlsl clipped.hlsl --size 32x32
  said '^Largest difference: 1 .255 levels. in SV_Target0.*2 before, 1 after'
  has glassproof-out/results.json '"largest_difference": 1[.,]'
  expect 0 compare bright.hlsl clipped.hlsl --size 32x32 --format rgba8
  said '^Largest difference: none'

  pixel_shader limited.hlsl 'return min(src.Sample(s, uv) * 2, 5000);'
  expect 1 compare bright.hlsl limited.hlsl --size 32x32
  local file
  for file in "${work:?}/output" glassproof-out/{results.json,junit.xml,index.html}; do
    has "$file" 'never exercise what differs'
    has "$file" '--texture src=FILE'
  done
  has glassproof-out/results.json '"verdict": "inconclusive"'
}

test_a_check_beyond_the_memory() {
  pixel_shader copy.hlsl 'return src.Sample(s, uv);'
  GLASSPROOF_MEMORY=100 expect 2 check copy.hlsl --size 4096x4096
  said 'needs about'
  GLASSPROOF_MEMORY=100 expect 0 check copy.hlsl --size 64x64
}

test_check_glsl() {
  expect 0 info
  grep -q '^shader compiler: Microsoft' "${work:?}/output" || exit 77 # skipped: lines need it
  # On 3 rows, only iResolution.y = 3 puts the top row's centre at 2.5.
  echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(p / iResolution.xy, sqrt(min(p.y, 2.5 - p.y)), 1); }' >'a; toy.glsl'
  expect 0 check 'a; toy.glsl' --size 5x3 --unset zero
  said '^note: The verdict is for the translation of a; toy.glsl'
  printf '%s\n' '#version 330' 'in vec2 uv; out vec4 o; uniform float bias;' 'void main() {' \
    '  o = vec4(sqrt(uv.x - bias));' '}' >root.frag
  expect 1 check root.frag --size 8x8 --set bias=0.5
  said '^root.frag:4: hazard: .*sqrt-of-negative'
}

test_check_draw() {
  cp -r "${root:?}/docs/examples/draw" .
  local both=(--entry PS --vertex VS --size 96x64 --compiler microsoft)
  expect 0 check draw/job.json --compiler microsoft --out job
  said '^material, vertex shader: SV_POSITION0, all 2119 vertices proved'
  exists job/{gpu.png,output-2-gpu.exr}
  expect 0 check draw/material.hlsl --entry VS --mesh draw/knot.glb --input TANGENT=1,0,0,1
  has glassproof-out/results.json '"reproduce": .*--mesh draw/knot.glb --input TANGENT=1,0,0,1'
  expect 0 check draw/material.hlsl "${both[@]}" --mesh cube --samples 4 --min-proved 0.5
  said ': resolved, rgba8, 6144 pixels'
  sed 's/0.3 \* sun/0.2 * sun/' draw/material.hlsl >dull.hlsl
  expect 1 compare draw/material.hlsl dull.hlsl "${both[@]}"
  has glassproof-out/results.json '"verdict": "changed"'
  expect 2 check draw/material.hlsl --entry PS --mesh teapot
  said 'teapot'
  expect 2 check draw/material.hlsl --entry VS --vertex VS
  said 'is no pixel shader'
}

# The job has the ranges of reference/types/parameters.h, as gpu/passes hands them to the shaders.
test_the_glass_is_hazard_free() {
  expect 0 check "$root/tests/cli/glass_ranges.json" --compiler microsoft
  has glassproof-out/results.json '"hazard_free": true'
}

test_check_hazards() {
  cat >glow.hlsl <<'END'
Texture2D mask; SamplerState smp;
float exponent;
float4 main(float4 p : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  float m = saturate(mask.Sample(smp, uv).r * 2 - 1);
  return pow(m, exponent);
}
END
  local small=(--size 96x64 --compiler microsoft)
  expect 0 check glow.hlsl "${small[@]}" --trace 50,20 --out found
  said '^glow.hlsl:5: finding: a NaN: pow.0, 0. .nan.'
  said '^ +m = 0'
  has found/results.json '"witness":"witness-1.json"'
  expect 1 check found/witness-1.json --compiler microsoft
  expect 0 check found/witness-1.json --compiler microsoft --allow nan
  expect 1 check glow.hlsl "${small[@]}" --range exponent=0..8
  said 'within the ranges: when exponent = 0'
  expect 0 check glow.hlsl "${small[@]}" --range exponent=.1..8
  has glassproof-out/results.json '"hazard_free": true'
  sed -i 's/pow(m,/pow(max(m, 1e-6),/' glow.hlsl
  expect 0 check found/witness-1.json --compiler microsoft
  for bad in --range=exponent=8..0 --range=exponent=3 --range=power=0..1 --allow=everything --trace=5; do
    expect 2 check glow.hlsl "${small[@]}" "$bad"
  done
}
