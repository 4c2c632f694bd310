-- Rows are written between migrations that change no value, and none of it costs a pass once the task is back.
CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(20), state ENUM('new', 'paid'), n SMALLINT);
INSERT INTO t (name, state, n) VALUES ('a', 'new', 1), ('b', 'paid', -2), ('c', NULL, 3);
-- @start
-- @records t 3
-- @stop
UPDATE t SET n = -7 WHERE id = 1;
ALTER TABLE t ADD a INT AFTER id;
UPDATE t SET a = 5 WHERE id = 2;
ALTER TABLE t MODIFY id BIGINT NOT NULL AUTO_INCREMENT, MODIFY name VARCHAR(300);
CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY);
ALTER TABLE t MODIFY state ENUM('new', 'paid', 'sent'), MODIFY n BIGINT;
UPDATE t SET state = 'sent', n = 5000000000 WHERE id = 3;
-- @start
-- @mirror t
-- @records t 3 {"op": "r"}
-- A column that is narrowed and widened again has lost values, although the schema is as before.
-- @stop
SET sql_mode = '';
ALTER TABLE t MODIFY n TINYINT;
ALTER TABLE t MODIFY n BIGINT;
-- @start
-- @mirror t
