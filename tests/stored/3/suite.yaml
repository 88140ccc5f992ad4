dataset: shop
source: part-*.csv
incremental: true
every: 1d
notify: {url: "${HOOK}", retries: 0}
checks:
  - {metric: size, anomaly: {type: absolute_change, max_rate_increase: 1}}
  - {metric: mean(amount), by: city, window: {op: ">", threshold: 5, step: 1d}}
  - {schema: true}
  - {watch: {key: [city, amount]}, level: warning}
