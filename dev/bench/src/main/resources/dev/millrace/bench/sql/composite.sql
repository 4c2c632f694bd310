-- The key of `orders` becomes three columns: a number, a text and a time.
ALTER TABLE orders DROP PRIMARY KEY, ADD PRIMARY KEY (customer_id, email, created_at), ADD KEY (id);
