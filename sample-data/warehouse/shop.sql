-- A shop's warehouse after the six weeks up to 12 April 2026. No key is declared.
-- The views stand for the shop's own system, which already has the next day.
CREATE VIEW shop_orders AS
WITH RECURSIVE drawn(id, dice, days) AS (
  SELECT 1, 7, 0.0
  UNION ALL
  SELECT id + 1, dice * 48271 % 2147483647, days + dice % 1000 / 1e5 FROM drawn WHERE days < 43
)
SELECT id, 1 + dice / 7 % 300 AS customer_id, iif(dice / 11 % 5 < 3, 'app', 'web') AS channel,
       (500 + dice / 13 % 9000) / 100.0 AS total, datetime(julianday('2026-03-02') + days) AS placed
FROM drawn WHERE days < 43;

CREATE VIEW shop_payments AS
SELECT id + 70000 AS id, id AS order_id, total AS amount, placed AS paid FROM shop_orders;

CREATE TABLE customers AS
SELECT DISTINCT customer_id AS id, iif(customer_id % 4, 'basic', 'plus') AS tier FROM shop_orders ORDER BY 1;

CREATE TABLE orders AS SELECT * FROM shop_orders WHERE placed < '2026-04-13';
CREATE TABLE payments AS SELECT * FROM shop_payments WHERE paid < '2026-04-13';

CREATE TABLE takings AS
SELECT date(placed) AS day, count(*) AS orders, round(sum(total), 2) AS total FROM orders GROUP BY 1;
