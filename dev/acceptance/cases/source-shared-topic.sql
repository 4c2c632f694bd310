-- Tables that share a topic keep their indices and ids, and are swept and verified one by one.
CREATE TABLE a (id INT PRIMARY KEY, v INT);
CREATE TABLE b (id INT PRIMARY KEY, w VARCHAR(9));
CREATE TABLE own (id INT PRIMARY KEY);
INSERT INTO a VALUES (1, 1), (2, 2), (3, 3);
INSERT INTO b VALUES (1, 'x'), (2, 'y'), (3, 'z');
INSERT INTO own VALUES (1);
-- @sink {"topics.regex": "$CASE\\..*"}
-- @start
-- @mirror a b own
-- @stop
-- @source {"shared.topic.tables": "$CASE\\.(a|b|fence)"}
DELETE FROM a WHERE id = 3;
-- @start
DELETE FROM a WHERE id = 1;
UPDATE b SET w = 'new' WHERE id = 1;
-- @mirror a b own
-- @records b 3
TRUNCATE a;
INSERT INTO a VALUES (2, 20);
-- @mirror a b
-- @http DELETE /$CASE.$CASE.b/_doc/2?refresh=true
-- @millrace 1 verify
-- @millrace 0 repair
-- @mirror b
-- @millrace 0 verify
