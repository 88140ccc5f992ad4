# Holds suites, and each command's real output, against the schemas.
: "${root:?}"
schemas=$root/docs/schemas

expect 0 tidemark init 'nights/*.csv' -o drafted.yaml
for suite in readme.yaml manual.yaml drafted.yaml "$root"/tests/stored/*/suite.yaml sample-data/*/{orders,hosts,events}.yaml; do
  [[ -f $suite ]] || continue
  yq . "$suite" >suite.json
  expect 0 /usr/bin/jsonschema --instance suite.json "$schemas/suite.schema.json"
done
echo '{"checks": [{"metric": "size", "anomally": "auto"}]}' >suite.json
expect 1 /usr/bin/jsonschema --instance suite.json "$schemas/suite.schema.json"

# conforms NAME CODE WORD...: here a key that the schema lacks is a fault, though users must allow for new ones.
conforms() {
  expect "$2" tidemark "${@:3}" --format json
  mv said output.json
  jq --arg name "$1" '."$defs"[$name].properties += ."$defs".document.properties | del(.anyOf, ."$defs"[$name]."$ref") |
    ."$ref" = "#/$defs/\($name)" | walk(if type == "object" and .properties then .additionalProperties = false else . end)' \
    "$schemas/output.schema.json" >strict.json
  expect 0 /usr/bin/jsonschema --instance output.json strict.json
}

events=sample-data/events rollup=sample-data/rollup
conforms verify 1 verify orders.yaml --at 2026-03-27 --label commit=abc
conforms incidents 0 ack "$(jq -r '.incidents[0].id' output.json)" --suite orders.yaml --note known
conforms verify 0 verify orders.yaml --at 2026-03-27
conforms verify 0 verify orders.yaml --at 2026-03-28
conforms incidents 0 incidents --suite orders.yaml --all
conforms backfill 0 backfill drafted.yaml
conforms verify 1 verify drafted.yaml --at 2026-03-27
conforms incidents 0 accept --all --suite drafted.yaml
conforms watches 0 explain --suite drafted.yaml
conforms verify 3 verify orders.yaml --at 2020-01-01
conforms explain 0 verify orders.yaml --at 2026-03-24 --explain
conforms mark 0 mark exclude --suite orders.yaml --at 2026-03-27
conforms history 0 history --suite orders.yaml --last 2
conforms events 0 history --suite orders.yaml --events
conforms analyze 3 analyze customers.csv --metric size --metric schema --metric 'mean(nope)'
conforms profile 0 profile nights/orders-2026-03-27.csv
conforms compare 1 compare nights/orders-2026-03-2{6,7}.csv --key order_id
conforms verify 1 verify rules.dqdl --source nights/orders-2026-03-27.csv --reference crm=customers.csv --dry-run \
  --failing-rows bad.csv
conforms detect 1 detect --suite orders.yaml --metric size --judge 'all(#1) > 100'
conforms match 1 match $events/unpaid.yaml $events/shop.csv --timeouts --to '2026-03-09 09:35'
conforms backfill 0 backfill orders.yaml --time-column created_at
conforms backtest 0 backtest orders.yaml
conforms record 0 record --metric m --value 1
conforms repo 0 repo check
conforms rollup 0 rollup $rollup/hosts.xml --source $rollup/samples.csv --dest stats.db --every 1h
conforms lint 0 lint orders.yaml
conforms init 0 init customers.csv
conforms report 0 report -o page.html
conforms completion 0 completion fish
conforms failure 2 verify missing.yaml
expect 0 /usr/bin/jsonschema --instance output.json "$schemas/output.schema.json"
