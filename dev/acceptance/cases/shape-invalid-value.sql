-- A value that cannot be converted stops the task, with its table, key and field.
CREATE TABLE t (id INT PRIMARY KEY, seen VARCHAR(9));
-- @source {"transforms": "date"}
-- @source {"transforms.date.type": "dev.millrace.transforms.ConvertDate", "transforms.date.fields": "seen", "transforms.date.from": "iso8601"}
-- @start
INSERT INTO t VALUES (7, 'soon');
-- @fails source $CASE.t ... {"id":7} ... field seen
