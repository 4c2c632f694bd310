-- Keys that read alike in a document, or as null, still have ids of their own.
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE t (d DATE, s SET('a', 'b'), n INT, PRIMARY KEY (d, s));
INSERT INTO t VALUES ('0000-00-00', 'a,b', 1), ('2024-02-31', 'a,b', 2), ('0000-01-01', '', 3);
-- @doc ["0000-00-00:a,b", {"d": null, "s": ["a", "b"], "n": 1}]
-- @doc ["2024-02-31:a,b", {"d": null, "s": ["a", "b"], "n": 2}]
-- @doc ["0000-01-01:", {"d": "0000-01-01", "s": [], "n": 3}]
-- @start
-- @expect t
-- @finds t 2 {"term": {"s": "b"}}
-- @finds t 1 {"range": {"d": {"lt": "0001-01-01"}}}
DELETE FROM t WHERE n = 2;
-- @doc ["2024-02-31:a,b", null]
-- @expect t
