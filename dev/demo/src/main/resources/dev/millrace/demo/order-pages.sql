SELECT o.id, o.status, CONCAT(c.name, ' in ', c.city) AS customer, p.name AS product,
  (SELECT COUNT(*) FROM orders other WHERE other.product_id = o.product_id) AS times_ordered
FROM orders o JOIN customers c ON c.id = o.customer_id JOIN products p ON p.id = o.product_id
