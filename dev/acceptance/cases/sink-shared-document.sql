-- Two tables and another program each own some fields of one document.
CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(9));
CREATE TABLE stock (id INT PRIMARY KEY, pieces INT);
INSERT INTO goods VALUES (1, 'pan'), (2, 'pot');
INSERT INTO stock VALUES (1, 5), (2, 7);
-- @sink {"targets": "all", "targets.all.tables": "$CASE\\.(goods|stock)", "targets.all.index": "$CASE.all", "targets.all.id": "${key}", "targets.all.write.method": "upsert"}
-- @doc ["1", {"id": 1, "title": "pan", "pieces": 5}]
-- @doc ["2", {"id": 2, "title": "pot", "pieces": 7}]
-- @start
-- @expect =$CASE.all
-- @http POST /$CASE.all/_update/1 {"doc": {"popularity": 3}}
UPDATE goods SET title = 'wok' WHERE id = 1;
TRUNCATE stock;
-- @doc ["1", {"id": 1, "title": "wok", "popularity": 3}]
-- @doc ["2", {"id": 2, "title": "pot"}]
-- @expect =$CASE.all
DELETE FROM goods WHERE id = 2;
-- @doc ["2", null]
-- @expect =$CASE.all
-- @millrace 0 verify
-- @millrace 0 check
-- @http POST /$CASE.all/_update/1 {"doc": {"title": "edited"}}
SET sql_log_bin = 0;
INSERT INTO stock VALUES (1, 4);
SET sql_log_bin = 1;
INSERT INTO goods VALUES (3, 'lid');
INSERT INTO stock VALUES (3, 1);
SET sql_log_bin = 0;
DELETE FROM stock WHERE id = 3;
SET sql_log_bin = 1;
-- @doc ["1", {"id": 1, "title": "edited", "popularity": 3}]
-- @doc ["3", {"id": 3, "title": "lid", "pieces": 1}]
-- @expect =$CASE.all
-- @millrace 0 repair
-- @doc ["1", {"id": 1, "title": "wok", "pieces": 4, "popularity": 3}]
-- @doc ["3", {"id": 3, "title": "lid"}]
-- @expect =$CASE.all
ALTER TABLE stock ADD title VARCHAR(9);
-- @millrace 1 check
