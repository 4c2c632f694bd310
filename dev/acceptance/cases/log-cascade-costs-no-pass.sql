-- A cascade sends a record for each row that it touches, and none for the others.
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, parent INT,
  FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
INSERT INTO parent VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
INSERT INTO t (parent) SELECT a.id FROM parent a, parent b;
-- @source {"table.include.list": "$CASE\\.(t|fence)"}
-- @start
-- @mirror t
-- @records t 100
DELETE FROM parent WHERE id = 1;
UPDATE parent SET id = 20 WHERE id = 2;
-- @mirror t
-- @records t 120
