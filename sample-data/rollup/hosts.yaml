# Judges what `tidemark rollup hosts.xml --repo` has recorded.
dataset: load
checks:
  - name: no host is overloaded for two hours
    metric: mean_load
    judge: "all(#2) > 4"
