CREATE DATABASE shop CHARACTER SET utf8mb4;
USE shop;
CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, price DECIMAL(8,2) NOT NULL, details JSON);
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, city VARCHAR(40));
CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT NOT NULL, product_id INT NOT NULL,
  status ENUM('new', 'paid', 'shipped') NOT NULL, placed DATE NOT NULL, KEY (customer_id), KEY (product_id));

INSERT INTO products VALUES
  (1, 'Stone-ground rye flour', 4.20, '{"kg": 1}'),
  (2, 'Spelt flour', 5.10, '{"kg": 1, "organic": true}'),
  (3, 'Sourdough starter', 7.50, NULL),
  (4, 'Proofing basket', 18.00, '{"material": "rattan"}');
INSERT INTO customers VALUES (1, 'Amara', 'Lagos'), (2, 'João', 'São Paulo'), (3, '李明', '上海');
INSERT INTO orders VALUES
  (1, 1, 1, 'shipped', '2026-03-02'), (2, 2, 3, 'paid', '2026-03-04'), (3, 3, 4, 'new', '2026-03-05');
