-- A new index changes no row, so the table is not read again.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @start
-- @records t 2
CREATE INDEX by_a ON t (a);
INSERT INTO t VALUES (3, 3);
-- @mirror t
-- @records t 3
