-- Is this book on the shelf?
SELECT * FROM book
WHERE shelf = :shelf AND updated > :sql_last_value AND updated < NOW()
ORDER BY updated LIMIT 10;
