SELECT p.id,
       p.title,
       m.name AS maker,
       -- sink.json maps these two as a completion and a geo_point.
       JSON_ARRAY(p.title, CONCAT(m.name, ' ', p.title)) AS suggest,
       JSON_OBJECT('lat', m.latitude, 'lon', m.longitude) AS made_at,
       (SELECT JSON_ARRAYAGG(c.name)
          FROM product_categories pc
          JOIN categories c ON c.id = pc.category_id
         WHERE pc.product_id = p.id) AS categories,
       (SELECT JSON_ARRAYAGG(v.colour) FROM variants v WHERE v.product_id = p.id AND v.stock > 0) AS colours,
       (SELECT MIN(v.price) FROM variants v WHERE v.product_id = p.id AND v.stock > 0) AS price,
       EXISTS (SELECT 1 FROM variants v WHERE v.product_id = p.id AND v.stock > 0) AS in_stock
  FROM products p
  JOIN makers m ON m.id = p.maker_id
 WHERE p.listed;
