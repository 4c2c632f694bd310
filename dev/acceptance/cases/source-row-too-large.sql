-- A row that Kafka would refuse stops the task with its table, its key and the setting to raise. Nothing is lost.
CREATE TABLE t (id INT PRIMARY KEY, body LONGTEXT);
-- @source {"producer.override.max.request.size": "1000000"}
-- @start
INSERT INTO t VALUES (4711, REPEAT('some words ', 100000));
-- @fails source $CASE.t ... 4711 ... max.request.size
-- @source {"producer.override.max.request.size": "2000000"}
-- @start
-- @mirror t
