-- Flattened rows go through Connect's own transforms, and are still deleted and swept.
CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), price DECIMAL(6,2));
CREATE TABLE skipped (id INT PRIMARY KEY);
INSERT INTO t VALUES (1, 'x,y', 1.50), (2, NULL, 2), (3, '', 3);
INSERT INTO skipped VALUES (9);
-- @sink {"transforms": "skip,flat,tag,route,split"}
-- @sink {"transforms.skip.type": "org.apache.kafka.connect.transforms.Filter", "transforms.skip.predicate": "skipped"}
-- @sink {"transforms.flat.type": "dev.millrace.transforms.Flatten"}
-- @sink {"transforms.tag.type": "org.apache.kafka.connect.transforms.InsertField$Value", "transforms.tag.static.field": "region", "transforms.tag.static.value": "eu", "transforms.tag.predicate": "rows"}
-- @sink {"transforms.route.type": "org.apache.kafka.connect.transforms.RegexRouter", "transforms.route.regex": "(.*)[.](t|skipped)", "transforms.route.replacement": "$1.routed"}
-- @sink {"transforms.split.type": "dev.millrace.transforms.SplitList", "transforms.split.fields": "a", "transforms.split.tables": "$CASE\\.t"}
-- @sink {"predicates": "skipped,rows", "predicates.skipped.type": "org.apache.kafka.connect.transforms.predicates.TopicNameMatches", "predicates.skipped.pattern": ".*[.]skipped", "predicates.rows.type": "org.apache.kafka.connect.transforms.predicates.TopicNameMatches", "predicates.rows.pattern": ".*[.]t"}
-- @doc ["1", {"id": 1, "a": ["x", "y"], "price": 1.50, "region": "eu"}]
-- @doc ["2", {"id": 2, "a": null, "price": 2.00, "region": "eu"}]
-- @doc ["3", {"id": 3, "a": [], "price": 3.00, "region": "eu"}]
-- @start
-- @expect routed
DELETE FROM t WHERE id = 2;
-- @doc ["2", null]
-- @expect routed
TRUNCATE t;
INSERT INTO t VALUES (3, 'z', 4);
-- @doc ["1", null]
-- @doc ["3", {"id": 3, "a": ["z"], "price": 4.00, "region": "eu"}]
-- @expect routed
