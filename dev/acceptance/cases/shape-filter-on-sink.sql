-- Soft deletes work the same in a load, in the stream, and where the log has no old row.
CREATE TABLE t (id INT PRIMARY KEY, qty INT, deleted_at DATE);
INSERT INTO t VALUES (1, 1, NULL), (2, 1, '2024-05-06'), (3, NULL, NULL), (4, 1, NULL), (5, 1, NULL);
-- @sink {"transforms": "live,drop"}
-- @sink {"transforms.live.type": "dev.millrace.transforms.FilterRows", "transforms.live.condition": "row.deleted_at == null && row.qty > 0", "transforms.live.tables": "$CASE\\.t"}
-- @sink {"transforms.drop.type": "dev.millrace.transforms.SelectFields", "transforms.drop.exclude": "deleted_at"}
-- @doc ["1", {"id": 1, "qty": 1}]
-- @doc ["4", {"id": 4, "qty": 1}]
-- @doc ["5", {"id": 5, "qty": 1}]
-- @start
-- @expect t
UPDATE t SET deleted_at = '2024-05-07' WHERE id = 1;
UPDATE t SET deleted_at = NULL WHERE id = 2;
INSERT INTO t VALUES (6, 0, NULL);
SET SESSION binlog_row_image = MINIMAL;
UPDATE t SET qty = 0 WHERE id = 4;
SET SESSION binlog_row_image = FULL;
UPDATE t SET qty = -1 WHERE id = 4;
-- @doc ["1", null]
-- @doc ["2", {"id": 2, "qty": 1}]
-- @doc ["4", null]
-- @expect t
TRUNCATE t;
INSERT INTO t VALUES (2, 2, NULL), (7, 0, NULL);
-- @doc ["2", {"id": 2, "qty": 2}]
-- @doc ["5", null]
-- @expect t
