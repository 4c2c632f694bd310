-- Each change is a transaction of its own: six inserts, three updates and a delete in turn.
CREATE TABLE stream LIKE orders;

DELIMITER //
CREATE PROCEDURE churn(changes INT) BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < changes DO
    CASE
      WHEN i % 10 < 6 THEN INSERT INTO stream SELECT * FROM orders WHERE id = i + 1;
      WHEN i % 10 < 9 THEN UPDATE stream SET qty = qty + 1 WHERE id = i - 5;
      ELSE DELETE FROM stream WHERE id = i - 5;
    END CASE;
    SET i = i + 1;
  END WHILE;
END//
