-- $ROWS orders, the same on every run. It is a view, so that a table larger than memory can be written out.
CREATE MACRO pick(seed, salt, choices) AS CAST(hash(seed, salt) % choices AS BIGINT);
CREATE VIEW orders AS
SELECT
  n AS id,
  pick(n, 1, 500000) AS customer_id,
  TIMESTAMP '2026-01-01' + INTERVAL (pick(n, 2, 90 * 86400)) SECOND AS created_at,
  round(pick(n, 3, 100000) / 100 - 5, 2) AS amount,
  CAST(pick(n, 4, 9) + 1 AS INTEGER) AS quantity,
  if(pick(n, 5, 4) = 0, NULL, pick(n, 6, 400) / 1000) AS discount,
  CASE pick(n, 7, 5) WHEN 3 THEN 'open' WHEN 4 THEN 'refunded' ELSE 'paid' END AS status,
  concat('C', pick(n, 8, 40)) AS country,
  if(pick(n, 9, 50) = 0, NULL, concat('user', pick(n, 1, 500000), '@example.com')) AS email,
  if(pick(n, 10, 10) = 0, concat('leave at door, ring ', pick(n, 11, 9), ' times'), NULL) AS note
FROM range($ROWS) AS numbers(n);
