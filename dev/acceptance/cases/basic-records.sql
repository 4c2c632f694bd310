-- What a consumer of the topic sees: both images, a tombstone, and a key change as a delete and a create.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
-- @start
-- @records t 1 {"op": "r", "before": null, "after": {"id": 1, "a": 1}, "source": {"db": "$CASE", "table": "t"}}
UPDATE t SET a = 2;
UPDATE t SET id = 7;
-- @records t 1 {"op": "u", "before": {"id": 1, "a": 1}, "after": {"id": 1, "a": 2}}
-- @records t 1 {"op": "d", "before": {"id": 1, "a": 2}, "after": null}
-- @records t 1 {"op": "c", "before": null, "after": {"id": 7, "a": 2}}
-- @records t 1 null
