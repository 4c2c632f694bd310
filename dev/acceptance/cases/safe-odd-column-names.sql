-- Spreadsheet headings that became columns. The rows must arrive, and be found by those values.
CREATE TABLE t (id INT PRIMARY KEY, `Invoice No.` VARCHAR(9), phone VARCHAR(9), `phone.1` VARCHAR(9));
CREATE TABLE u (id INT PRIMARY KEY);
INSERT INTO t VALUES (1, 'ab', 'cd', 'ef');
-- @start
INSERT INTO u VALUES (1);
-- @mirror u
-- @finds t 1 {"query_string": {"query": "ab AND cd AND ef"}}
