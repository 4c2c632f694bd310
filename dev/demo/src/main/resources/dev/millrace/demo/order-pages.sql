-- What the joined index should hold.
SELECT o.id, JSON_OBJECT(
  'id', o.id, 'customer_id', o.customer_id, 'product_id', o.product_id, 'status', o.status, 'placed', o.placed,
  'customer', JSON_OBJECT('id', c.id, 'name', c.name, 'city', c.city),
  'product', JSON_OBJECT('id', p.id, 'name', p.name, 'price', p.price, 'details', p.details))
FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id JOIN shop.products p ON p.id = o.product_id
