-- Parents go, and change their keys, while their children are being loaded.
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, parent INT,
  FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
INSERT INTO parent VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
INSERT INTO t (parent) SELECT a.id FROM parent a, parent b, parent c, parent d;
-- @source {"table.include.list": "$CASE\\.(t|fence)", "snapshot.max.rows.per.second": "2000"}
-- @start t
DELETE FROM parent WHERE id = 1;
UPDATE parent SET id = 1 WHERE id = 2;
-- @indexed t 3000
DELETE FROM parent WHERE id IN (1, 3);
UPDATE parent SET id = id + 10;
-- @mirror t
