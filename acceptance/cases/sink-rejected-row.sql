-- Without a dead-letter queue a rejected row stops the sink, and it arrives once the mapping allows it.
-- @http PUT /$CASE.$CASE.t {"mappings": {"dynamic": "strict", "properties": {"id": {"type": "integer"}}}}
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
-- @fails sink strict_dynamic_mapping_exception
-- @http PUT /$CASE.$CASE.t/_mapping {"properties": {"a": {"type": "integer"}}}
-- @start
-- @mirror t
