-- The key of `orders` becomes a random UUID, as text.
ALTER TABLE orders ADD uid CHAR(36) NOT NULL DEFAULT '' FIRST, ALGORITHM = INSTANT;
RENAME TABLE orders TO numbered;
CREATE TABLE orders LIKE numbered;
ALTER TABLE orders DROP PRIMARY KEY, ADD PRIMARY KEY (uid), ADD KEY (id);
INSERT INTO orders
SELECT BIN_TO_UUID(UNHEX(LEFT(SHA2(id, 256), 32))) uid, id, customer_id, status, total, qty, email, city, tags, note, attrs, created_at, updated_at
FROM numbered ORDER BY 1;
