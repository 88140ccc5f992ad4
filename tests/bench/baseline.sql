-- The metrics of metrics.txt, by hand: one scan, and one more for the key. $SOURCE stands for the file.
SELECT
  count(*),
  count(COLUMNS(*)) / count(*),
  avg(COLUMNS(['amount', 'quantity', 'discount'])),
  min(COLUMNS(['amount', 'quantity'])),
  max(COLUMNS(['amount', 'quantity'])),
  sum(COLUMNS(['amount', 'quantity'])),
  stddev_pop(COLUMNS(['amount', 'quantity'])),
  count(*) FILTER (discount = 0),
  corr(amount, quantity),
  min(length(email)),
  max(length(email)),
  count(DISTINCT country),
  count(DISTINCT status),
  ln(2) * entropy(status)
FROM $SOURCE;

WITH ids AS (SELECT count(*) AS copies FROM $SOURCE WHERE id IS NOT NULL GROUP BY id)
SELECT count(*) FILTER (copies = 1) / sum(copies) FROM ids;
