# shellcheck shell=bash
# What the cases of tests/cli/run are written with. They run in a folder of their own, `work`.

fail() {
  echo "FAILED: $*" >&2
  tail -n 30 "${work:?}/output" >&2
  exit 1
}

# Names the case's processes in their environment, so that stray ones can be told from others'.
export GLASSPROOF_TEST_CASE=$work

# expect STATUS ARGS...: runs glassproof, keeping what it prints for `said`.
expect() {
  local wanted=$1 status=0
  shift
  timeout 240 "${glassproof[@]:?}" "$@" >"$work/output" 2>&1 || status=$?
  ((status == wanted)) || fail "glassproof $*: status $status, not $wanted"
}

has() { grep -qE -- "$2" "$1" || fail "$1 lacks /$2/"; }
said() { has "$work/output" "$1"; }

exists() {
  local file
  for file; do [[ -s $file ]] || fail "no file $file"; done
}

# start ARGS...: runs glassproof in the background, as `started`.
start() {
  : >"$work/output"
  env --default-signal=INT "${glassproof[@]}" "$@" >>"$work/output" 2>&1 &
  started=$!
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
  local deadline=$((SECONDS + 90))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.1
  done
}

# said_times COUNT PATTERN: whether that many lines match by now.
said_times() { (($(grep -cE -- "$2" "$work/output") >= $1)); }

press_ctrl_c() {
  local status=0
  kill -INT "$started"
  wait "$started" || status=$?
  started=''
  ((status == 130)) || fail "status $status after Ctrl-C"
}

nothing_left_running() {
  [[ -z $(ls -A "$TMPDIR") ]] || return 1
  local stray
  stray=$(env -u GLASSPROOF_TEST_CASE \
    grep -lsFzx "GLASSPROOF_TEST_CASE=$work" /proc/[0-9]*/environ || true)
  [[ -z $stray ]]
}

# only_whole_files DIR: no temporary file, and none cut short.
only_whole_files() {
  local file end
  while IFS= read -r -d '' file; do
    case $file in
    *.png) end=IEND ;;
    *.json) end='^}' ;;
    *.xml) end='</testsuites>' ;;
    *.html) end='</script>' ;;
    *.js) end='^]});' ;;
    */.glassproof-files) continue ;;
    *) fail "stray file $file" ;;
    esac
    tail -c 16 "$file" | LC_ALL=C grep -qa "$end" || fail "$file is cut short"
  done < <(find "$1" -type f -print0)
}

# scene FILE [BLUR]: a small panel over a detailed background.
scene() {
  mkdir -p "$(dirname "$1")"
  cp "${root:?}/fixtures/images/noise.png" "$(dirname "$1")"
  cat >"$1" <<JSON
{"size": [64, 48], "background": {"image": "noise.png"},
 "elements": [{"type": "panel", "rect": [12, 8, 40, 30], "radius": 10, "blur": ${2:-3}}]}
JSON
}

# edit_blur_shader FROM TO: copies the shaders to ./shaders, with one change to the direct blur.
edit_blur_shader() {
  cp -r "$root/shaders" .
  grep -qF "$1" shaders/blur.hlsl || fail "blur.hlsl no longer holds: $1"
  sed -i "s/$1/$2/" shaders/blur.hlsl
}
darken_blur() { edit_blur_shader 'return sum;' 'return sum * 0.97;'; }
break_blur() { edit_blur_shader 'return sum;' 'return undeclared;'; }
needs_microsofts() { sed 's/return sum;/return isnan(sum.x) ? 0 : sum;/'; }
