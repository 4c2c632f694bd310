-- Neither a listed heartbeat in statement format nor an update of a column that is not sent gives any record.
CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), seen INT);
CREATE TABLE beat (id INT PRIMARY KEY, at DATETIME);
INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0);
-- @source {"table.exclude.list": "$CASE\\.beat", "statement.ignore.tables": "$CASE\\.beat", "column.exclude.list": "$CASE\\.t\\.seen"}
-- @start
-- @records t 2
UPDATE t SET seen = 1;
UPDATE t SET seen = 2, name = 'b' WHERE id <= 2;
SET SESSION binlog_format = STATEMENT;
REPLACE INTO beat VALUES (1, NOW());
-- @doc ["1", {"id": 1, "name": "b"}]
-- @doc ["2", {"id": 2, "name": "b"}]
-- @expect t
-- @records t 3
