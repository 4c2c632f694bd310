-- The index refuses a value, and the row is then corrected in MySQL. After a restart the sink gets past it.
CREATE TABLE t (id INT PRIMARY KEY, price VARCHAR(9));
INSERT INTO t VALUES (1, '1.50');
-- @http PUT /$CASE.$CASE.t {"mappings": {"properties": {"price": {"type": "double"}}}}
-- @start
-- @mirror t
UPDATE t SET price = '12,50';
-- @reports field [price]
-- @stop
UPDATE t SET price = '12.50';
-- @sink {"max.in.flight.requests": "1", "batch.size": "1", "consumer.override.max.poll.records": "1"}
-- @start
-- @mirror t
