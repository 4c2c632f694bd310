-- The catalog hides a table that the user may not read, just as it does a dropped one. Its documents must stay.
CREATE TABLE t (id INT PRIMARY KEY, a INT);
INSERT INTO t VALUES (1, 1);
CREATE TABLE u LIKE t;
INSERT INTO u VALUES (1, 1);
CREATE USER $CASE IDENTIFIED BY 'secret';
GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO $CASE;
GRANT SELECT ON t TO $CASE;
GRANT SELECT ON fence TO $CASE;
GRANT SELECT ON u TO $CASE;
-- @source {"database.user": "$CASE", "database.password": "secret"}
-- @start
-- @mirror t
-- @stop
REVOKE SELECT ON t FROM $CASE;
-- @start
-- @mirror u
-- @finds t 1 {"match_all": {}}
GRANT SELECT ON t TO $CASE;
UPDATE t SET a = 2;
-- @mirror t
