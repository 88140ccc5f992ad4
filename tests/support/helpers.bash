# For the tests that are written in bash. It enters a scratch folder, which is removed at the end.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset TIDEMARK_REPO

fail() {
  printf 'failed: %s\n' "$@" >&2
  exit 1
}

# expect CODE COMMAND...: its output is left in the file `said`.
expect() {
  local code=0
  "${@:2}" >said 2>said.err || code=$?
  ((code == $1)) || fail "${*:2} exited with $code, not $1" "$(cat said said.err)"
}

says() { grep -qF -- "$1" said || fail "expected '$1' in:" "$(head -c 2000 said)"; }

# enter_orders SAMPLE_DATA: a folder that has the orders' history up to their bad night.
enter_orders() {
  cd "$(mktemp -d -p "$work")" || exit
  cp -R "$1" "$1/orders/." .
  expect 0 tidemark backfill orders.yaml --time-column created_at --to 2026-03-23
}
