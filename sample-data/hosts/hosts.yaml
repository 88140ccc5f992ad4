# No source: this suite judges what `tidemark record` has stored.
repository: hosts.db
span: 1h

checks:
  - name: cpu stays high
    metric: cpu_busy
    judge: {rule: "all(#3) > 90", max_step: 2}
  - name: slow responses
    metric: latency_ms
    window:
      op: ">"
      threshold: 1000
      period: 10
      count: 3
      exclude_pattern: "batch-.*"
      message: "{name} was slow in 3 of the last 10 minutes (now {value} ms)"
  - name: overloaded
    all_of:
      - {metric: cpu_busy, judge: "avg(#5) > 90"}
      - {metric: latency_ms, judge: "lookup(#3,5) > 1000"}
