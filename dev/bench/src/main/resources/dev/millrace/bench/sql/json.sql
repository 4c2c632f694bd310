-- JSON documents of about 10 KB: 80 nested objects each.
CREATE TABLE orders (id BIGINT PRIMARY KEY, qty INT NOT NULL, body JSON NOT NULL);

SET @lines = (
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80)
  SELECT JSON_ARRAYAGG(JSON_OBJECT('sku', HEX(CRC32(i)), 'name', CONCAT('Product number ', i), 'count', i * 37 % 100,
    'price', CRC32(i) % 100000 / 100e0, 'gift', i % 3 = 0, 'tags', JSON_ARRAY('new', 'sale'), 'note', NULL)) FROM n);
INSERT INTO orders SELECT i, 1, JSON_OBJECT('order', i, 'lines', CAST(@lines AS JSON)) FROM numbers;
