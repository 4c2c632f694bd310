-- A row that stops matching leaves its shard, although the filter's deletes often have no old row to route by.
-- @http PUT /$CASE.$CASE.t {"settings": {"number_of_shards": 5}}
CREATE TABLE t (id INT PRIMARY KEY, owner INT, live BOOLEAN);
INSERT INTO t VALUES (1, 1, 1), (2, 2, 1), (3, 3, 0);
ALTER TABLE fence ADD owner INT NOT NULL DEFAULT 0;
-- @source {"transforms": "live"}
-- @source {"transforms.live.type": "dev.millrace.transforms.FilterRows", "transforms.live.condition": "row.live == 1", "transforms.live.tables": "$CASE\\.t"}
-- @sink {"routing": "${row.owner}"}
-- @doc ["1", {"id": 1, "owner": 1, "live": 1}]
-- @doc ["2", {"id": 2, "owner": 2, "live": 1}]
-- @start
-- @expect t
UPDATE t SET owner = 8, live = 1 - live WHERE id IN (1, 3);
SET SESSION binlog_row_image = MINIMAL;
UPDATE t SET owner = 9, live = 0 WHERE id = 2;
-- @doc ["1", null]
-- @doc ["2", null]
-- @doc ["3", {"id": 3, "owner": 8, "live": 1}]
-- @expect t
