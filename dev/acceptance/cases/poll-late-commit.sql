-- Row 1 is stamped first and committed last. No row is sent twice for looking back.
CREATE TABLE t (id INT PRIMARY KEY, a INT, updated_at TIMESTAMP NOT NULL, KEY (updated_at));
INSERT INTO t VALUES (7, 7, '2024-01-01 08:00:00'), (8, 8, '2024-01-01 08:00:00');
-- @source {"tracking.column": "updated_at", "column.exclude.list": "$CASE\\.t\\.updated_at", "lookback.min.rows": "0"}
-- @doc ["7", {"id": 7, "a": 7}]
-- @doc ["8", {"id": 8, "a": 8}]
-- @start
-- @expect t
-- A prepared transaction stays open after its session has ended.
-- @sql XA START 'late'; INSERT INTO t VALUES (1, 1, NOW() - INTERVAL 2 SECOND); XA END 'late'; XA PREPARE 'late'
INSERT INTO t VALUES (2, 2, NOW());
UPDATE t SET a = 70, updated_at = NOW() WHERE id = 7;
-- @indexed t 3
XA COMMIT 'late';
-- @doc ["1", {"id": 1, "a": 1}]
-- @doc ["2", {"id": 2, "a": 2}]
-- @doc ["7", {"id": 7, "a": 70}]
-- @expect t
-- @records t 5
