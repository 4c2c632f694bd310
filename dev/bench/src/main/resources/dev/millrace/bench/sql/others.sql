-- After each captured insert of ten rows come 99 transactions that change ten rows of another table.
CREATE TABLE stream LIKE orders;
CREATE TABLE other LIKE orders;
INSERT INTO other SELECT * FROM orders WHERE id <= 10;

DELIMITER //
CREATE PROCEDURE churn(changes INT) BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < changes * 10 DO
    IF i % 100 = 0 THEN
      INSERT INTO stream SELECT * FROM orders WHERE id > i / 10 AND id <= i / 10 + 10;
    ELSE
      UPDATE other SET customer_id = customer_id + 1;
    END IF;
    SET i = i + 1;
  END WHILE;
END//
