-- The main table.
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer_id INT NOT NULL, status ENUM('new', 'paid', 'shipped', 'closed') NOT NULL,
  total DECIMAL(12,2) NOT NULL, qty SMALLINT NOT NULL, email VARCHAR(120) NOT NULL, city VARCHAR(60),
  tags VARCHAR(120), note TEXT, attrs JSON, created_at DATETIME(3) NOT NULL, updated_at TIMESTAMP NOT NULL);

INSERT INTO orders
SELECT i, i * 7919 % 100000, 1 + i % 4, (i * 31 % 1000000) / 100, 1 + i % 9,
  CONCAT('user', i * 7919 % 100000, '@example.com'), ELT(1 + i % 5, 'Berlin', 'São Paulo', '上海', 'Lagos', 'Austin'),
  CONCAT('t', i % 13, ',t', i % 29, ',t', i % 7),
  CONCAT('Order ', i, ' please deliver to gate ', i % 97, ' before noon, ring twice; ref ', HEX(i * 2654435761)),
  JSON_OBJECT('color', ELT(1 + i % 3, 'red', 'green', 'blue'), 'size', i % 50),
  '2025-01-01' + INTERVAL i SECOND, '2025-06-01' + INTERVAL i SECOND
FROM numbers;
