-- Transactions of 70 inserts and 30 updates. A flattened delete is a tombstone, which would not be counted.
CREATE TABLE stream LIKE orders;

DELIMITER //
CREATE PROCEDURE churn(changes INT) BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < changes * 0.7 DO
    START TRANSACTION;
    INSERT INTO stream SELECT * FROM orders WHERE id > i AND id <= i + 70;
    UPDATE stream SET qty = qty + 1 WHERE id > i AND id <= i + 30;
    COMMIT;
    SET i = i + 70;
  END WHILE;
END//
