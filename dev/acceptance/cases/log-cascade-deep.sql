-- Four levels, of which the first and third are not captured, and rows that are only a moment old.
CREATE TABLE a (id INT PRIMARY KEY);
CREATE TABLE b (id INT PRIMARY KEY, a INT, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
CREATE TABLE c (id INT PRIMARY KEY, b INT, FOREIGN KEY (b) REFERENCES b (id) ON DELETE CASCADE);
CREATE TABLE d (id INT PRIMARY KEY, c INT, FOREIGN KEY (c) REFERENCES c (id) ON DELETE CASCADE);
CREATE TABLE kept (id INT PRIMARY KEY, c INT, FOREIGN KEY (c) REFERENCES c (id) ON DELETE SET NULL);
INSERT INTO a VALUES (1), (2), (3);
INSERT INTO b VALUES (10, 1), (20, 2), (30, 3);
INSERT INTO c VALUES (100, 10), (200, 20), (300, 30);
INSERT INTO d VALUES (1, 100), (2, 200), (3, 300);
INSERT INTO kept VALUES (1, 100), (2, 200), (3, 300);
-- @source {"table.include.list": "$CASE\\.(b|d|kept|fence)"}
-- @start
-- @mirror b d kept
DELETE FROM a WHERE id = 1;
-- @mirror b d kept
BEGIN;
INSERT INTO c VALUES (201, 20);
INSERT INTO d VALUES (4, 201);
UPDATE kept SET c = 201 WHERE id = 3;
REPLACE INTO a VALUES (2);
COMMIT;
-- @mirror b d kept
