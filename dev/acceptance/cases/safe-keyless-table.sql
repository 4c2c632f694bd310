-- Someone keeps a quick copy beside a captured table. It has no key; the other tables should go on.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
-- @start
-- @mirror t
CREATE TABLE t_backup AS SELECT * FROM t;
UPDATE t SET a = 2;
-- @mirror t
