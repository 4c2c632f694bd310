-- The example's settings carry a row of 4 MB that does not compress, through a load and an update.
CREATE TABLE t (id INT PRIMARY KEY, n INT, body LONGTEXT);
CREATE VIEW digits AS SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7;
SET group_concat_max_len = 5000000;
INSERT INTO t SELECT 1, 0, GROUP_CONCAT(SHA2(CONCAT(a.d, b.d, c.d, d.d, e.d), 512) SEPARATOR ' ') FROM digits a, digits b, digits c, digits d, digits e;
-- @start
-- @mirror t
UPDATE t SET n = 1, body = REVERSE(body);
-- @mirror t
