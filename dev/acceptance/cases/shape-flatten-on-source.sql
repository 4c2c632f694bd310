-- Flattened rows go through Connect's own transforms, and are still deleted and swept.
CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), price DECIMAL(6,2));
INSERT INTO t VALUES (1, 'x,y', 1.50), (2, NULL, 2), (3, '', 3);
-- @source {"transforms": "skip,flat,tag,route,split"}
-- @source {"transforms.skip.type": "org.apache.kafka.connect.transforms.Filter", "transforms.skip.predicate": "tombstones"}
-- @source {"transforms.flat.type": "dev.millrace.transforms.Flatten"}
-- @source {"transforms.tag.type": "org.apache.kafka.connect.transforms.InsertField$Value", "transforms.tag.static.field": "region", "transforms.tag.static.value": "eu", "transforms.tag.predicate": "rows"}
-- @source {"transforms.route.type": "org.apache.kafka.connect.transforms.RegexRouter", "transforms.route.regex": "(.*)[.]t", "transforms.route.replacement": "$1.routed"}
-- @source {"transforms.split.type": "dev.millrace.transforms.SplitList", "transforms.split.fields": "a", "transforms.split.tables": "$CASE\\.t"}
-- @source {"predicates": "tombstones,rows", "predicates.tombstones.type": "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone", "predicates.rows.type": "org.apache.kafka.connect.transforms.predicates.TopicNameMatches", "predicates.rows.pattern": ".*[.]t"}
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
