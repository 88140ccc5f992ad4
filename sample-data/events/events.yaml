dataset: shop
repository: history.db
every: 1d
checks:
  - name: password guessing
    pattern: {file: login.yaml, events: logins.csv}
  - name: unpaid orders
    pattern: {file: unpaid.yaml, events: shop.csv, count: timeouts}
    expect: "<= 5"
