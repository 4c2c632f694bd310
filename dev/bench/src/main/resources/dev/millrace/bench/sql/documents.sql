-- What the index must hold, and two small tables.
CREATE VIEW orders_documents AS SELECT id, JSON_OBJECT(
  'id', id, 'customer_id', customer_id, 'status', status, 'total', total, 'qty', qty, 'email', email, 'city', city,
  'tags', tags, 'note', note, 'attrs', attrs, 'created_at', REPLACE(created_at, ' ', 'T'),
  'updated_at', DATE_FORMAT(updated_at, '%Y-%m-%dT%TZ')) document FROM orders;
CREATE VIEW stream_documents AS SELECT s.id, JSON_SET(o.document, '$.qty', s.qty) document
  FROM stream s JOIN orders_documents o USING (id);

CREATE TABLE sample LIKE orders;
INSERT INTO sample SELECT * FROM orders WHERE id <= 100;

CREATE TABLE live LIKE orders;
CREATE PROCEDURE add_live(first_id INT, amount INT) INSERT INTO live
  SELECT first_id + id - 1, customer_id, status, total, qty, email, city, tags, note, attrs, created_at, updated_at
  FROM sample WHERE id <= amount;
