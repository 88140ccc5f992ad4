# Each shell, with the installed completions, offers a command, a flag and a flag's values.
: "${prefix:?}"

complete_in_bash() (
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/tidemark"
  read -ra COMP_WORDS <<<"$1"
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  _tidemark tidemark "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[@]}"
)

complete_in_fish() { fish --no-config -c "source $prefix/share/fish/vendor_completions.d/tidemark.fish; complete -C '$1'"; }

# It completes only on a terminal.
complete_in_zsh() {
  timeout 30 zsh -f -s "$prefix/share/zsh/vendor-completions" "$1" <<'ZSH'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD; echo \$((40 + 2))ready"
zpty -r shell text '*42ready*'
zpty -w shell "$2"$'\t\C-aecho $((40 + 2)) \C-e$((40 + 3))'
zpty -r shell text '*42 tidemark*43*'
print -r -- $text
ZSH
}

for shell in bash fish zsh; do
  for pair in 'veri=verify' 'repo pru=prune' 'repo prune --keep=--keep-last' 'verify --format prom=prometheus' 'mark base=baseline'; do
    expect 0 "complete_in_$shell" "tidemark ${pair%%=*}"
    says "${pair#*=}"
  done
done
