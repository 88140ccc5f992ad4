# Runs the `sh` blocks of the README and the docs, and the man page's examples. A line may exit with 1, as for a failed check.
: "${root:?}"

run_lines() {
  local line code count=0
  while IFS= read -r line; do
    code=0 count=$((count + 1))
    eval "${line//\/tmp\//$PWD/}" >"$PWD/said" 2>&1 </dev/null || code=$?
    ((code <= 1)) || fail "$1: '$line' exited with $code" "$(cat said)"
  done < <(grep -v '^scripts/')
  examples=$((examples + count))
}

blocks() { awk -v start="$1" -v end="$2" '$0 == end { inside = 0 } inside; $0 == start { inside = 1 }' "$3"; }

examples=0
for page in "$root"/README.md "$root"/docs/*.md "$root"/man/tidemark.1; do
  enter_orders "$root/sample-data"
  cp history.db tidemark.db
  cp "$root/tests/recorded/deequ/repository.json" deequ-metrics.json
  run_lines "$page" < <(blocks '```sh' '```' "$page" && blocks .EX .EE "$page" | sed 's/\\-/-/g')
done
((examples > 30)) || fail "found only $examples examples"

# prints_what_it_shows PAGE FOLDER: plays the page's session in one shell, beside a copy of the folder.
prints_what_it_shows() {
  local line
  blocks '```console' '```' "$root/$1" >shown
  (
    cd "$(mktemp -d -p "$PWD")" && cp -R "$root/$2" .
    set +e
    while IFS= read -r line; do
      echo "\$ $line"
      eval "$line" 2>&1 </dev/null
    done
    exit 0
  ) < <(sed -n 's/^\$ //p' shown) >said
  diff shown said >differences || fail "the session in $1 is out of date" "$(cat differences)"
}
prints_what_it_shows README.md sample-data/orders/nights
prints_what_it_shows docs/tutorial.md sample-data
prints_what_it_shows docs/warehouse.md sample-data/warehouse

blocks '```yaml' '```' "$root/README.md" >readme.yaml
blocks .EX .EE "$root/man/tidemark-suite.5" | sed 's/\\-/-/g' >manual.yaml
expect 1 tidemark verify readme.yaml --at 2026-03-27 --dry-run
expect 1 tidemark verify manual.yaml --at 2026-03-24 --dry-run
