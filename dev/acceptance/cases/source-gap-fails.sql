-- A consumer that needs every event gets a stop in place of a re-read, until the setting is taken back.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @source {"event.gap.handling.mode": "fail"}
-- @start
-- @mirror t
-- @stop
DELETE FROM t WHERE id = 1;
-- @purge-binlog
-- @fails source event.gap.handling.mode
-- @source {"event.gap.handling.mode": "reread"}
-- @start
-- @mirror t
