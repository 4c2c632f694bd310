-- Validation refuses a pattern that matches no table; with the pattern put right, all is well.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
-- @source {"table.include.list": "$CASE\\.misspelt"}
-- @fails source misspelt
-- @source {"table.include.list": "$CASE\\.(t|fence)"}
-- @start
-- @mirror t
