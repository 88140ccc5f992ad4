dataset: orders
source: nights/orders-{date}.csv
repository: history.db
every: 1d
lag: 1d

checks:
  - name: row count
    metric: size
    anomaly: auto
  - name: rows per country
    metric: size
    by: [country]
    anomaly: auto
    level: warning
  - name: emails are filled in
    metric: completeness(email)
    expect: ">= 0.9"
  - name: paid amount
    metric: {type: mean, column: amount, where: "status = 'paid'"}
    anomaly: batch_normal
    tolerance: {relative: 0.25}
    history: {last: 60, exclude_failed: true}
  - metric: primary_key(order_id)
  - metric: allowed_values(status, values=[paid, open, refunded])
  - metric: foreign_key(customer_id, references=customers.csv)
  - drift: country
  - schema: true
