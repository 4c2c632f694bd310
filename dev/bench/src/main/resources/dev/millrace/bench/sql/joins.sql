-- Orders with a customer and five items each, and a table that has nothing to do with them.
CREATE TABLE purchases LIKE orders;
CREATE INDEX by_customer ON purchases (customer_id);
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(60) NOT NULL, email VARCHAR(120) NOT NULL, city VARCHAR(60));
CREATE TABLE items (id BIGINT PRIMARY KEY, order_id BIGINT NOT NULL, product VARCHAR(60) NOT NULL,
  quantity SMALLINT NOT NULL, price DECIMAL(12,2) NOT NULL, KEY (order_id));
CREATE TABLE pulse (id INT PRIMARY KEY, beat INT NOT NULL);
CREATE VIEW purchases_documents AS SELECT p.id, JSON_SET(o.document, '$.customer_id', p.customer_id, '$.qty', p.qty,
  '$.customer', JSON_OBJECT('id', c.id, 'name', c.name, 'email', c.email, 'city', c.city),
  '$.items', (SELECT CAST(CONCAT('[', GROUP_CONCAT(JSON_OBJECT(
      'id', i.id, 'order_id', i.order_id, 'product', i.product, 'quantity', i.quantity, 'price', i.price) ORDER BY i.id), ']') AS JSON)
    FROM items i WHERE i.order_id = p.id)) document
FROM purchases p JOIN orders_documents o USING (id) JOIN customers c ON c.id = p.customer_id;

INSERT INTO pulse VALUES (1, 0);
INSERT INTO purchases SELECT * FROM orders WHERE id <= $ROWS / 10;
UPDATE purchases SET customer_id = id;
INSERT INTO customers SELECT id, CONCAT('Customer ', id), email, city FROM purchases;
INSERT INTO items SELECT id, (id + 4) DIV 5, CONCAT('Product ', id % 997), qty, total FROM orders WHERE id <= $ROWS / 2;
-- With the statistics of the empty tables, the server would scan instead of using the keys.
ANALYZE TABLE purchases, customers, items;
