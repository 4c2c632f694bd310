-- The children are gone before the connector is back, and the second time so is the foreign key.
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE t (id INT PRIMARY KEY, parent INT,
  CONSTRAINT to_parent FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
INSERT INTO parent VALUES (1), (2), (3);
INSERT INTO t VALUES (10, 1), (11, 1), (20, 2), (30, 3);
-- @source {"table.include.list": "$CASE\\.(t|fence)"}
-- @start
-- @mirror t
-- @stop
DELETE FROM parent WHERE id = 1;
UPDATE parent SET id = 4 WHERE id = 2;
-- @start
-- @mirror t
-- @stop
DELETE FROM parent WHERE id = 3;
ALTER TABLE t DROP FOREIGN KEY to_parent;
-- @start
-- @mirror t
