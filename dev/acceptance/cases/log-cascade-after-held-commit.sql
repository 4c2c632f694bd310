-- A child is logged before the start and committed after it, so neither the stream nor an early read view has it.
CREATE TABLE parents (id INT PRIMARY KEY);
CREATE TABLE t (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE);
INSERT INTO parents VALUES (1), (2);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @hold-commit INSERT INTO t VALUES (3, 1)
-- @start
-- @indexed t 3
DELETE FROM parents WHERE id = 1;
-- @mirror t
