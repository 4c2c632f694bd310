-- ON UPDATE CASCADE rewrites primary keys two levels down, so documents change their ids. A collation decides who is a child.
CREATE TABLE region (code VARCHAR(9) PRIMARY KEY) COLLATE utf8mb4_general_ci;
CREATE TABLE shop (region VARCHAR(9), n INT, PRIMARY KEY (region, n),
  FOREIGN KEY (region) REFERENCES region (code) ON DELETE CASCADE ON UPDATE CASCADE) COLLATE utf8mb4_general_ci;
CREATE TABLE till (region VARCHAR(9), shop INT, n INT, PRIMARY KEY (region, shop, n),
  FOREIGN KEY (region, shop) REFERENCES shop (region, n) ON DELETE CASCADE ON UPDATE CASCADE) COLLATE utf8mb4_general_ci;
CREATE TABLE clerk (id INT PRIMARY KEY, region VARCHAR(9), shop INT,
  FOREIGN KEY (region, shop) REFERENCES shop (region, n) ON DELETE SET NULL ON UPDATE CASCADE) COLLATE utf8mb4_general_ci;
INSERT INTO region VALUES ('east'), ('west');
INSERT INTO shop VALUES ('EAST', 1), ('west', 1);
INSERT INTO till VALUES ('East', 1, 1), ('west', 1, 1);
INSERT INTO clerk VALUES (1, 'east', 1), (2, 'west', 1);
-- @source {"table.include.list": "$CASE\\.(till|clerk|fence)"}
-- @start
-- @doc ["East:1:1", {"region": "East", "shop": 1, "n": 1}]
-- @doc ["west:1:1", {"region": "west", "shop": 1, "n": 1}]
-- @expect till
UPDATE region SET code = 'north' WHERE code = 'east';
UPDATE shop SET n = 2 WHERE region = 'north';
UPDATE region SET code = 'south' WHERE code = 'west';
DELETE FROM region WHERE code = 'south';
-- @doc ["East:1:1", null]
-- @doc ["west:1:1", null]
-- @doc ["north:2:1", {"region": "north", "shop": 2, "n": 1}]
-- @expect till
-- @mirror clerk
UPDATE region SET code = 'North';
-- @doc ["north:2:1", null]
-- @doc ["North:2:1", {"region": "North", "shop": 2, "n": 1}]
-- @expect till
