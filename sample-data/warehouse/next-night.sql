-- The load of 13 April, which lacks the app's orders.
INSERT INTO orders SELECT * FROM shop_orders WHERE placed >= '2026-04-13' AND channel <> 'app';
INSERT INTO payments SELECT * FROM shop_payments WHERE paid >= '2026-04-13';
INSERT INTO takings SELECT date(placed), count(*), round(sum(total), 2) FROM orders WHERE placed >= '2026-04-13';
