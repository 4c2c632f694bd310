-- With snapshot.mode=no_data, a row arrives when it first changes.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @source {"snapshot.mode": "no_data"}
-- @start
UPDATE t SET a = 5 WHERE id = 2;
-- @doc ["2", {"id": 2, "a": 5}]
-- @expect t
