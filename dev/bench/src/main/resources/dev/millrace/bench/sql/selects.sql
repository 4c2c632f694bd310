-- Products with a brand, five offers and two tags each. The first also has half as many reviews as there are rows.
CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(60) NOT NULL);
CREATE TABLE products (id BIGINT PRIMARY KEY, brand_id INT NOT NULL, title VARCHAR(200) NOT NULL, note TEXT,
  created_at DATETIME(3), KEY (brand_id));
CREATE TABLE offers (id BIGINT PRIMARY KEY, product_id BIGINT NOT NULL, seller VARCHAR(60) NOT NULL,
  price DECIMAL(12,2) NOT NULL, stock INT NOT NULL, KEY (product_id));
CREATE TABLE labels (id INT PRIMARY KEY, label VARCHAR(40) NOT NULL);
CREATE TABLE product_labels (product_id BIGINT, label_id INT, PRIMARY KEY (product_id, label_id), KEY (label_id));
CREATE TABLE reviews (id BIGINT PRIMARY KEY AUTO_INCREMENT, product_id BIGINT NOT NULL, KEY (product_id));

INSERT INTO brands SELECT id, CONCAT('Brand ', id) FROM orders WHERE id <= 500;
INSERT INTO labels SELECT id, CONCAT('label ', id) FROM orders WHERE id <= 100;
INSERT INTO products SELECT id, 1 + id % 500, CONCAT(city, ' ', id), note, created_at FROM orders WHERE id <= $ROWS / 5;
INSERT INTO offers SELECT id, (id + 4) DIV 5, city, total, qty FROM orders;
INSERT INTO product_labels SELECT id, 1 + id % 50 FROM products UNION ALL SELECT id, 51 + id % 47 FROM products;
INSERT INTO reviews SELECT id, 1 FROM orders WHERE id <= $ROWS / 2;
ANALYZE TABLE brands, products, offers, labels, product_labels, reviews;
