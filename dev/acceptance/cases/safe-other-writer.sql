-- Another program's update raises a document's version. Later changes in MySQL must still arrive.
CREATE TABLE t (id INT PRIMARY KEY, title VARCHAR(9));
INSERT INTO t VALUES (1, 'a');
-- @start
UPDATE t SET title = 'b';
-- @mirror t
-- @http POST /$CASE.$CASE.t/_update/1 {"doc": {"popularity": 1}}
-- @http POST /$CASE.$CASE.t/_update/1 {"doc": {"popularity": 2}}
-- @http POST /$CASE.$CASE.t/_update/1 {"doc": {"popularity": 3}}
-- @http POST /$CASE.$CASE.t/_update/1 {"doc": {"popularity": 4}}
UPDATE t SET title = 'c';
-- @mirror t
-- @http POST /$CASE.$CASE.t/_update/1 {"doc": {"popularity": 5}}
DELETE FROM t;
-- @mirror t
