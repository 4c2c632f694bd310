-- Without a dead-letter queue a rejected row is kept and reported. Other tables go on, and it arrives once it can.
-- @http PUT /$CASE.$CASE.t {"mappings": {"dynamic": "strict", "properties": {"id": {"type": "integer"}}}}
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
-- @reports strict_dynamic_mapping_exception
-- @http PUT /$CASE.$CASE.t/_mapping {"properties": {"a": {"type": "integer"}}}
-- @mirror t
