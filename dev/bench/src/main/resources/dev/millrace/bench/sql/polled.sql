-- What the polling source needs, and a table of a tenth the size.
ALTER TABLE orders ADD INDEX (updated_at);
CREATE TABLE tenth LIKE orders;
INSERT INTO tenth SELECT * FROM orders WHERE id <= $ROWS / 10;
