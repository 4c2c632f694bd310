-- Paths reach into the rows of a joined document, and a filter follows a change of one of them.
CREATE TABLE orders (id INT PRIMARY KEY);
CREATE TABLE items (id INT PRIMARY KEY, order_id INT, qty INT, added INT UNSIGNED, KEY (order_id));
INSERT INTO orders VALUES (1), (2);
INSERT INTO items VALUES (1, 1, 2, 1700000000), (2, 1, NULL, NULL);
-- @source {"table.include.list": "$CASE\\.fence", "documents": "doc_orders", "documents.doc_orders.table": "$CASE.orders"}
-- @source {"documents.doc_orders.embed.items.table": "$CASE.items", "documents.doc_orders.embed.items.on": "id = order_id"}
-- @source {"transforms": "some,date,drop"}
-- @source {"transforms.some.type": "dev.millrace.transforms.FilterRows", "transforms.some.condition": "row.items.exists(i, i.qty > 0)", "transforms.some.tables": "$CASE\\.doc_orders"}
-- @source {"transforms.date.type": "dev.millrace.transforms.ConvertDate", "transforms.date.fields": "items.added", "transforms.date.from": "epoch_second"}
-- @source {"transforms.drop.type": "dev.millrace.transforms.SelectFields", "transforms.drop.exclude": "items.order_id, items.id"}
-- @doc ["1", {"id": 1, "items": [{"qty": 2, "added": "2023-11-14T22:13:20Z"}, {"qty": null, "added": null}]}]
-- @start
-- @expect =$CASE.doc_orders
-- @finds =$CASE.doc_orders 1 {"range": {"items.added": {"gte": "2023-11-14||/d", "lte": "2023-11-14||/d"}}}
UPDATE items SET order_id = 2 WHERE id = 1;
-- @doc ["1", null]
-- @doc ["2", {"id": 2, "items": [{"qty": 2, "added": "2023-11-14T22:13:20Z"}]}]
-- @expect =$CASE.doc_orders
