-- mysqldump puts SET SQL_LOG_BIN = 0 at the top of every dump of a GTID server, by default.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 10), (2, 20);
-- @start
-- @mirror t
DROP TABLE t;
-- @expect t
SET @@SESSION.SQL_LOG_BIN = 0;
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 10), (2, 20);
-- @mirror t
