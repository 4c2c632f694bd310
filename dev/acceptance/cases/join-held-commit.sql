-- A child's change is in the binlog long before a SELECT can see it.
CREATE TABLE orders (id INT PRIMARY KEY);
CREATE TABLE items (id INT PRIMARY KEY, order_id INT, n INT, KEY (order_id));
INSERT INTO orders VALUES (1), (2);
INSERT INTO items VALUES (1, 1, 1);
-- @source {"table.include.list": "$CASE\\.fence", "documents": "doc_orders", "documents.doc_orders.table": "$CASE.orders"}
-- @source {"documents.doc_orders.embed.ns.table": "$CASE.items", "documents.doc_orders.embed.ns.on": "id = order_id", "documents.doc_orders.embed.ns.values": "n"}
-- @doc ["1", {"id": 1, "ns": [1]}]
-- @doc ["2", {"id": 2, "ns": []}]
-- @start
-- @expect =$CASE.doc_orders
-- @hold-commit UPDATE items SET order_id = 2, n = 5
-- @doc ["1", {"id": 1, "ns": []}]
-- @doc ["2", {"id": 2, "ns": [5]}]
-- @expect =$CASE.doc_orders
