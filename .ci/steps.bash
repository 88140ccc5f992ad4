# Runs the steps of a CI script, and ends with the time that each took.
step_times=()

# step NAME COMMAND...
step() {
  local began=$SECONDS
  printf '\n== %s\n' "$1"
  "${@:2}"
  note_time "$1" $((SECONDS - began))
}

note_time() { step_times+=("$(printf '%3d:%02d  %s' $(($2 / 60)) $(($2 % 60)) "$1")"); }

print_times() {
  note_time 'in all' "$SECONDS"
  printf '%s\n' '' "${step_times[@]}"
}
