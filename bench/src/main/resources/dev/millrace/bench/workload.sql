-- Load: the rows of `orders`. Stream: CALL churn(n) makes 100 changes to `stream` in each of n transactions.
-- A row written to `ready` shows that a connector has begun to stream.
CREATE DATABASE shop;
USE shop;
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer_id INT NOT NULL, status ENUM('new', 'paid', 'shipped', 'closed') NOT NULL,
  total DECIMAL(12,2) NOT NULL, qty SMALLINT NOT NULL, email VARCHAR(120) NOT NULL, city VARCHAR(60),
  tags VARCHAR(120), note TEXT, attrs JSON, created_at DATETIME(3) NOT NULL, updated_at TIMESTAMP NOT NULL);
CREATE VIEW orders_documents AS SELECT id, JSON_OBJECT(
  'id', id, 'customer_id', customer_id, 'status', status, 'total', total, 'qty', qty, 'email', email, 'city', city,
  'tags', tags, 'note', note, 'attrs', attrs, 'created_at', REPLACE(created_at, ' ', 'T'),
  'updated_at', DATE_FORMAT(updated_at, '%Y-%m-%dT%TZ')) document FROM orders;
CREATE TABLE stream LIKE orders;
CREATE TABLE ready (id INT AUTO_INCREMENT PRIMARY KEY);
INSERT INTO ready VALUES ();

SET cte_max_recursion_depth = $ROWS, sql_log_bin = 0;
INSERT INTO orders
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $ROWS)
SELECT i, i * 7919 % 100000, 1 + i % 4, (i * 31 % 1000000) / 100, 1 + i % 9,
  CONCAT('user', i * 7919 % 100000, '@example.com'), ELT(1 + i % 5, 'Berlin', 'São Paulo', '上海', 'Lagos', 'Austin'),
  CONCAT('t', i % 13, ',t', i % 29, ',t', i % 7),
  CONCAT('Order ', i, ' please deliver to gate ', i % 97, ' before noon, ring twice; ref ', HEX(i * 2654435761)),
  JSON_OBJECT('color', ELT(1 + i % 3, 'red', 'green', 'blue'), 'size', i % 50),
  '2025-01-01' + INTERVAL i SECOND, '2025-06-01' + INTERVAL i SECOND
FROM n;

DELIMITER //
CREATE PROCEDURE churn(transactions INT) BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < transactions DO
    START TRANSACTION;
    INSERT INTO stream SELECT * FROM orders WHERE id > i * 60 AND id <= i * 60 + 60;
    UPDATE stream SET status = 'paid', qty = qty + 1 WHERE id > i * 60 AND id <= i * 60 + 30;
    DELETE FROM stream WHERE id > i * 60 + 50 AND id <= i * 60 + 60;
    COMMIT;
    SET i = i + 1;
  END WHILE;
END//
