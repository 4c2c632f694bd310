-- Every shape starts with these. A row written to `ready` shows that a connector has begun to stream.
CREATE TABLE ready (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE VIEW numbers AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $ROWS) SELECT i FROM n;
