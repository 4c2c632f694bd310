-- A table that refers to itself. Without foreign_key_checks nothing cascades, and the orphans stay.
CREATE TABLE t (id INT PRIMARY KEY, up INT, twin INT,
  FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE, FOREIGN KEY (twin) REFERENCES t (id) ON DELETE SET NULL);
INSERT INTO t VALUES (1, NULL, NULL), (2, 1, NULL), (3, 2, NULL), (4, 3, NULL), (5, 4, NULL), (6, NULL, 5), (7, 6, NULL), (8, 7, 7);
-- @start
-- @mirror t
DELETE FROM t WHERE id = 2;
-- @mirror t
SET foreign_key_checks = 0;
DELETE FROM t WHERE id = 7;
-- @mirror t
