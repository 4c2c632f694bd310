-- 200 columns: a key, `qty`, and integers, decimals, text, times and doubles in turn, with some NULL.
SET group_concat_max_len = 100000;
SELECT
  GROUP_CONCAT('c', i, ' ', ELT(1 + i % 5, 'INT', 'DECIMAL(10,2)', 'VARCHAR(30)', 'DATETIME', 'DOUBLE') ORDER BY i),
  GROUP_CONCAT('IF((i + ', i, ') % 11 = 0, NULL, ', REPLACE(ELT(1 + i % 5,
    'i * # % 100003', 'i * # % 99991 / 100', 'CONCAT("item ", i * # % 9973)',
    '"2025-01-01" + INTERVAL i * # SECOND', 'i * # % 9973 / 8e0'), '#', i), ')' ORDER BY i)
INTO @columns, @cells
FROM (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 198) SELECT i FROM n) n;

SET @sql = CONCAT('CREATE TABLE orders (id BIGINT PRIMARY KEY, qty INT NOT NULL, ', @columns, ')');
PREPARE statement FROM @sql;
EXECUTE statement;
SET @sql = CONCAT('INSERT INTO orders SELECT i, 1, ', @cells, ' FROM numbers');
PREPARE statement FROM @sql;
EXECUTE statement;
