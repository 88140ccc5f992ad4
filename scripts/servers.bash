# What the scripts that run a command beside throwaway servers have in common. Source it.

work=$(mktemp -d)
chmod 711 "$work" # A server may run as another user.
started=()

stop_servers() {
  ((${#started[@]} == 0)) || kill -INT "${started[@]}" 2>/dev/null || true
  ((${#started[@]} == 0)) || kill -TERM "${started[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap stop_servers EXIT

# Below the range from which the system gives ports to clients.
free_port() {
  local port
  while port=$((20000 + RANDOM % 12000)) && grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do :; done
  echo "$port"
}

# start NAME COMMAND...
start() {
  "${@:2}" >>"$work/$1.log" 2>&1 &
  started+=($!)
}

# await NAME SECONDS COMMAND...: waits until the command succeeds, and shows the server's log if it never does.
await() {
  local deadline=$((SECONDS + $2))
  until "${@:3}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 30 "$work/$1.log" >&2
      echo "$1 did not start" >&2
      exit 1
    fi
    sleep 0.2
  done
}

run_or_shell() {
  (($# > 0)) || echo "The servers stop when you leave this shell." >&2
  "${@:-${SHELL:-bash}}"
}
