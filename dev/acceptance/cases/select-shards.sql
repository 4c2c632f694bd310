-- Shards of one SELECT share an index, are swept apart, and can be verified, repaired and reindexed.
-- @needs mysql
CREATE TABLE states (id INT PRIMARY KEY, label VARCHAR(9));
CREATE TABLE orders_0 (id INT PRIMARY KEY, state_id INT, KEY (state_id));
CREATE TABLE items_0 (order_id INT, quantity INT, KEY (order_id));
CREATE TABLE orders_1 LIKE orders_0;
CREATE TABLE items_1 LIKE items_0;
INSERT INTO states VALUES (1, 'new');
INSERT INTO orders_0 VALUES (1, 1);
INSERT INTO orders_1 VALUES (1, 1);
INSERT INTO items_1 VALUES (1, 12), (1, 3);
-- @source {"table.include.list": "$CASE\\.fence", "documents": "doc_orders", "documents.doc_orders.database": "$CASE"}
-- @source {"documents.doc_orders.sql": "SELECT o.id, s.label, (SELECT JSON_ARRAYAGG(JSON_OBJECT('quantity', quantity, 'many', quantity > 9)) FROM items_${n} WHERE order_id = o.id) AS items FROM orders_${n} o JOIN states s ON s.id = o.state_id"}
-- @doc ["0:1", {"id": 1, "label": "new", "items": null}]
-- @doc ["1:1", {"id": 1, "label": "new", "items": [{"quantity": 3, "many": false}, {"quantity": 12, "many": true}]}]
-- @start
-- @expect =$CASE.doc_orders
-- @finds =$CASE.doc_orders 1 {"bool": {"filter": [{"range": {"items.quantity": {"gt": 9}}}, {"term": {"items.many": true}}]}}
CREATE TABLE orders_2 LIKE orders_0;
CREATE TABLE items_2 LIKE items_0;
INSERT INTO orders_2 VALUES (5, 1);
DROP TABLE orders_0, items_0;
-- @doc ["0:1", null]
-- @doc ["2:5", {"id": 5, "label": "new", "items": null}]
-- @expect =$CASE.doc_orders
-- @millrace 0 check
-- @http DELETE /$CASE.doc_orders/_doc/2:5?refresh=true
-- @millrace 1 verify --table doc_orders
-- @millrace 0 repair
-- @expect =$CASE.doc_orders
-- @millrace 0 reindex --index $CASE.doc_orders
-- @expect =$CASE.doc_orders
-- @millrace 0 verify
