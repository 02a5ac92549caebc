# shellcheck shell=bash
# Runs Windows programs. Every launch has its own Wine prefix and server, and its own X server
# unless there is a display, so that stopping one launch never disturbs another.

xvfb=(Xvfb)
session='' program_pid=''

# session_processes DIR: all that a launch started. They are marked in their environment, since
# Wine's leave the process tree, and its helpers would outlive a killed server.
session_processes() {
  grep -lsFzx "GLASSPROOF_SESSION=$1" /proc/[0-9]*/environ | cut -d/ -f3 || true
}

# remove_sockets PREFIX: Debian's wineserver keeps its socket under /run/user, or else in a folder
# of /tmp whose name it notes in the prefix.
remove_sockets() {
  [[ -d $1 ]] || return 0
  local noted
  noted=$(cat "$1/wineserver" 2>/dev/null || true)
  if [[ ${noted##*/} == wine-?????? ]]; then rm -rf "/tmp/${noted##*/}"; fi
  rm -rf "$1/wineserver" \
    "/run/user/$UID/wine/server-$(stat -c %D "$1")-$(printf %x "$(stat -c %i "$1")")"
}

# stop_session DIR
stop_session() {
  trap '' INT TERM HUP PIPE
  unset GLASSPROOF_SESSION
  local processes process x_server round
  x_server=$(cat "$1/xvfb.pid" 2>/dev/null || true)
  for ((round = 0; round < 250; round++)); do
    processes=$(session_processes "$1")
    [[ -n $processes ]] || break
    for process in $processes; do
      [[ $process == "$x_server" ]] || kill -KILL "$process" || true
    done
    # Xvfb goes last, or its clients would complain, and gently, so that it removes its socket.
    if [[ $processes == "$x_server" ]]; then kill "$x_server" || true; fi
    sleep 0.02
  done 2>/dev/null
  remove_sockets "$1/prefix"
  rm -rf "$1"
}

# Makes the launch's folder, `session`, and has the launch stopped however this script ends.
open_session() {
  [[ -z $session ]] || return 0
  session=$(mktemp -d "${TMPDIR:-/tmp}/glassproof.XXXXXX") || die "no room for a temporary folder"
  session=$(realpath "$session")
  trap 'stop_session "$session"' EXIT
  trap 'interrupt 130' INT
  trap 'interrupt 143' TERM HUP
  export GLASSPROOF_SESSION=$session

  # No trap runs on SIGKILL, which is how CI servers and ctest end a job, so a watcher stands by.
  # shellcheck disable=SC2016  # expanded by the watcher
  setsid -f bash -c 'tail --pid="$1" -f /dev/null
    exec env -u GLASSPROOF_SESSION bash -c ". \"\$0\"; stop_session \"\$1\"" "$0" "$2"' \
    "${BASH_SOURCE[0]}" $$ "$session" </dev/null >/dev/null 2>&1
}

# await PROCESS: waits for it to end, for at most 3 s.
await() { timeout 3 tail --pid="$1" -s 0.02 -f /dev/null || true; }

# Wine crashes if SIGINT lands on a thread of the graphics driver's. So glassproof listens on a pipe,
# and the signal is only for programs that do not.
pass_on_ctrl_c() {
  dd of="$GLASSPROOF_INTERRUPT" oflag=nonblock conv=nocreat <<<'' || kill -INT "$program_pid"
}

# interrupt STATUS: gives the program a moment to finish the file that it is writing.
interrupt() {
  trap '' INT TERM HUP
  if [[ -n $program_pid ]] && pass_on_ctrl_c 2>/dev/null; then await "$program_pid"; fi
  exit "$1"
}

# A display can be set and still be of no use, as under sudo or after an SSH connection has ended.
have_display() {
  [[ -n ${DISPLAY:-} ]] || return 1
  timeout 5 xkbcomp -w 0 "$DISPLAY" - >/dev/null 2>&1 </dev/null && return
  say "cannot open the display $DISPLAY; using a hidden one"
  return 1
}

# refuse_hidden_demo ARGS...: on a display of our own, the demo would wait unseen for ever.
refuse_hidden_demo() {
  [[ ${1:-} == demo && " $* " != *" --help "* && " $* " != *" -h "* ]] || return 0
  have_display 2>/dev/null || die "the demo needs a desktop, and DISPLAY names none"
}

start_xvfb() {
  local number options=(-screen 0 1920x1200x24 -nolisten tcp -noreset -extension RANDR)
  [[ ${GLASSPROOF_D3D:-} == wined3d ]] || options+=(-extension GLX)
  mkfifo "$session/display"
  setsid "${xvfb[@]}" "${options[@]}" -displayfd 3 3>"$session/display" \
    >"$session/xvfb.log" 2>&1 </dev/null &
  echo $! >"$session/xvfb.pid"
  disown
  read -r -t 30 number <"$session/display" || die "Xvfb did not start: $(cat "$session/xvfb.log")"
  export DISPLAY=:$number
}

# Wine's background processes inherit standard output and would hold a pipe open, so they are
# started apart from the program.
boot_wine() {
  "${wine:?}/usr/lib/wine/wineserver" -p >"$session/boot.log" 2>&1 </dev/null &&
    timeout 120 "$wine/usr/lib/wine/wine64" "$@" >>"$session/boot.log" 2>&1 </dev/null && return
  die "Wine did not start: $(cat "$session/boot.log")"
}

# create_prefix DIR: the prefix that every launch's own is cloned from.
create_prefix() {
  say "creating the Wine prefix"
  mkdir "$WINEPREFIX"
  boot_wine wineboot --init
  "$wine/usr/lib/wine/wineserver" -k # the gentle way, which saves the registry
  "$wine/usr/lib/wine/wineserver" -w
  remove_sockets "$WINEPREFIX"
  rmdir "$1"
  mv "$WINEPREFIX" "$1"
  cp --remove-destination "$wine"/dxvk/*.dll "$1/drive_c/windows/system32"
  echo disable >"$1/.update-timestamp"
}

# have_library NAME: whether the dynamic loader finds NAME.
have_library() {
  local folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}:/usr/lib/x86_64-linux-gnu:/usr/lib64"
  for folder in "${folders[@]}"; do
    if [[ -n $folder && -e $folder/$1 ]]; then return 0; fi
  done
  : "${known_libraries=$(PATH=$PATH:/sbin ldconfig -p 2>/dev/null || true)}"
  [[ $known_libraries == *$'\t'"$1 (libc6,x86-64"* ]]
}

# The MiB of memory that a program can take. It cannot see the limits of a container or of ulimit.
free_memory() {
  local group limit least
  least=$(awk '/^MemAvailable:|^SwapFree:/ { sum += $2 } END { print int(sum / 1024) }' /proc/meminfo)
  group=$(sed -n 's/^0:://p' /proc/self/cgroup)
  for limit in $(cat /sys/fs/cgroup{,"$group"}/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null || true) \
    "$(ulimit -v)K" "$(ulimit -d)K"; do
    limit=$(numfmt --from=iec --to-unit=1048576 "$limit" 2>/dev/null) || continue
    ((limit >= least)) || least=$limit
  done
  echo "$least"
}

# Starts what a Windows program needs from the Wine in `wine`, and stops it when the script ends.
start_session() {
  local d3d
  case ${GLASSPROOF_D3D:-dxvk} in
  dxvk) d3d=n ;;
  wined3d) d3d=b ;;
  *) say "GLASSPROOF_D3D must be dxvk or wined3d" && exit 2 ;;
  esac
  # Without fontconfig, Wine respawns explorer.exe without end.
  have_library libfontconfig.so.1 || die "libfontconfig.so.1 is missing"

  open_session
  export WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES="mshtml=;d3d11,dxgi=$d3d"
  export DXVK_LOG_PATH=none DXVK_LOG_LEVEL=${DXVK_LOG_LEVEL:-none} DXVK_STATE_CACHE=0
  # lavapipe compiles on new threads for each device, and their arenas would keep what it frees.
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-1}
  export LC_ALL=C.UTF-8 # Wine decodes arguments and file names by the locale
  unset TMPDIR          # Debian's wineserver aborts when it is set
  export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$session}
  export GLASSPROOF_WINE=$wine/usr/lib/wine/wine64
  export WINEPREFIX=$session/prefix
  export GLASSPROOF_MEMORY=${GLASSPROOF_MEMORY:-$(free_memory)}
  export GLASSPROOF_INTERRUPT=$session/interrupt
  mkfifo "$GLASSPROOF_INTERRUPT"
  have_display || start_xvfb

  local template=${cache:?}/prefix-2
  once "$template" create_prefix
  mkdir -p "$WINEPREFIX/dosdevices"
  cp "$template"/*.reg "$template/.update-timestamp" "$WINEPREFIX"
  # Xvfb's RandR gives a refresh rate of zero, which DXVK's Present divides by.
  printf '%s\n' '' '[Software\\Wine\\X11 Driver]' '"UseXRandR"="N"' >>"$WINEPREFIX/user.reg"
  ln -s "$template/drive_c" "$WINEPREFIX/drive_c"
  ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
  ln -s / "$WINEPREFIX/dosdevices/z:"
  boot_wine cmd /c exit
}

# run_windows PROGRAM ARGS...: returns the program's status.
run_windows() {
  local relay='' status=0 output=1 errors=2
  offer_compiler "$@"
  offer_translators
  # Wine's console would garble UTF-8 and wrap long lines, so a terminal is reached through a pipe.
  if [[ -t 1 || -t 2 ]]; then
    local terminal=2 pipe
    [[ -t 2 ]] || terminal=1
    exec {pipe}> >(trap '' INT && exec cat >&"$terminal")
    relay=$!
    [[ ! -t 1 ]] || output=$pipe
    [[ ! -t 2 ]] || errors=$pipe
  fi
  # In the background and away from the terminal, so that Ctrl-C and Ctrl-Z reach only the traps, and
  # at once. `env` undoes the shell's habit of having background jobs ignore SIGINT.
  setsid env --default-signal=INT "$GLASSPROOF_WINE" "$@" </dev/null 1>&"$output" 2>&"$errors" &
  program_pid=$!
  [[ -z $relay ]] || exec {pipe}>&-
  trap 'kill -STOP -- "-$program_pid" $$ || true; kill -CONT -- "-$program_pid" || true' TSTP
  while kill -0 "$program_pid" 2>/dev/null; do wait "$program_pid" || true; done
  trap - TSTP
  wait "$program_pid" || status=$?
  program_pid=''
  [[ -z $relay ]] || await "$relay"
  return "$status"
}
