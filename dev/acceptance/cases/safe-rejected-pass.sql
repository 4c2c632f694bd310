-- All rows of a pass go to the dead-letter topic. They exist, so their documents stay. A row that is gone is swept.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 10), (2, 20), (3, 30);
-- @http PUT /$CASE.$CASE.t {"mappings": {"dynamic": "strict", "properties": {"id": {"type": "long"}, "a": {"type": "long"}}}}
-- @sink {"errors.tolerance": "all", "errors.deadletterqueue.topic.name": "dlq-$CASE", "errors.deadletterqueue.topic.replication.factor": "1"}
-- @start
-- @mirror t
-- @stop
ALTER TABLE t ADD state INT NOT NULL DEFAULT 0;
SET sql_log_bin = 0;
DELETE FROM t WHERE id = 3;
-- @doc ["1", {"id": 1, "a": 10}]
-- @doc ["2", {"id": 2, "a": 20}]
-- @start
-- @expect t
