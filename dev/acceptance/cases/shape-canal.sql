-- The topic holds Canal's flat messages. The sink is given no rows of it, so only the topic is looked at.
CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(6,2), at DATETIME(3), flags SET('a', 'b'));
INSERT INTO t VALUES (1, 1.50, '2024-05-06 07:08:09.120', 'a,b');
-- @source {"transforms": "canal"}
-- @source {"transforms.canal.type": "dev.millrace.transforms.ToCanal", "transforms.canal.tables": "$CASE\\.t"}
-- @sink {"topics.regex": "$CASE[.]$CASE[.]fence"}
-- @start
-- @records t 1 {"type": "INSERT", "table": "t", "pkNames": ["id"], "data": [{"id": "1", "price": "1.50", "at": "2024-05-06 07:08:09.120", "flags": "a,b"}]}
UPDATE t SET price = 2;
DELETE FROM t;
-- @records t 1 {"type": "UPDATE", "old": [{"price": "1.50"}]}
-- @records t 1 {"type": "DELETE", "isDdl": false}
