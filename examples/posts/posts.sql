-- Each property becomes a field of its own type. A change to any other property, such as views, costs nothing.
SELECT p.id,
       p.title,
       p.body,
       CAST(MAX(CASE WHEN x.name = 'minutes' THEN x.value END) AS SIGNED) AS minutes,
       CAST(MAX(CASE WHEN x.name = 'rating' THEN x.value END) AS DECIMAL(2,1)) AS rating,
       CAST(MAX(CASE WHEN x.name = 'baked_on' THEN x.value END) AS DATE) AS baked_on,
       (SELECT JSON_ARRAYAGG(t.value) FROM properties t WHERE t.post_id = p.id AND t.name = 'tag') AS tags
  FROM posts p
  LEFT JOIN properties x ON x.post_id = p.id AND x.name IN ('minutes', 'rating', 'baked_on')
 WHERE p.state = 'public'
 GROUP BY p.id;
