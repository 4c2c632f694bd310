-- Changes that never reached the binlog arrive when a re-read is asked for: of keys, then of the table, then again.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
-- @start
-- @mirror t
SET sql_log_bin = 0; UPDATE t SET a = a + 10; DELETE FROM t WHERE id = 2;
-- @source {"reread.keys": "{\"$CASE.t\": [1, 2]}", "reread.id": "1"}
-- @start
-- @doc ["1", {"id": 1, "a": 11}]
-- @doc ["3", {"id": 3, "a": 3}]
-- @expect t
-- @source {"reread.keys": "", "reread.tables": "$CASE\\.t", "reread.id": "2"}
-- @start
-- @mirror t
-- A restart does not repeat the request; a new id does.
-- @stop
SET sql_log_bin = 0; DELETE FROM t WHERE id = 1;
-- @start
-- @doc ["3", {"id": 3, "a": 13}]
-- @expect t
-- @source {"reread.id": "3"}
-- @start
-- @mirror t
