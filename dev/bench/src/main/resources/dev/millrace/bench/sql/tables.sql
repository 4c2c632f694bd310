-- The rows of `orders`, spread over 1,000 tables. Transactions update ten rows, of one table after another.
RENAME TABLE orders TO whole;

DELIMITER //
CREATE PROCEDURE run(text TEXT) BEGIN
  SET @sql = text;
  PREPARE statement FROM @sql;
  EXECUTE statement;
END//

CREATE PROCEDURE spread() BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < 1000 DO
    CALL run(CONCAT('CREATE TABLE orders_', i, ' LIKE whole'));
    CALL run(CONCAT('INSERT INTO orders_', i, ' SELECT * FROM whole WHERE id > ', i * $ROWS DIV 1000,
      ' AND id <= ', (i + 1) * $ROWS DIV 1000));
    SET i = i + 1;
  END WHILE;
END//

CREATE PROCEDURE churn(changes INT) BEGIN
  DECLARE i, made INT DEFAULT 0;
  WHILE made < changes DO
    SET @sql = CONCAT('UPDATE orders_', i % 1000, ' SET qty = qty + 1 ORDER BY id LIMIT ', LEAST(10, changes - made));
    PREPARE statement FROM @sql;
    EXECUTE statement;
    SET made = made + ROW_COUNT(), i = i + 1;
  END WHILE;
END//

CALL spread()//
