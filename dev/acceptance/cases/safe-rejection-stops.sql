-- @needs mysql.*
-- A pass sends rows that the mapping refuses. The table pauses, and the rows exist, so their documents must stay.
CREATE TABLE t (id INT PRIMARY KEY, settings TEXT);
INSERT INTO t VALUES (1, '{"a": 1}'), (2, '{"a": 2}'), (3, '{"a": 3}'), (4, '{"a": 4}'), (5, '{"a": 5}'), (6, '{"a": 6}');
-- @start
-- @mirror t
-- @finds t 6 {"match_all": {}}
ALTER TABLE t MODIFY settings JSON;
-- @reports $CASE.t
-- @finds t 6 {"match_all": {}}
