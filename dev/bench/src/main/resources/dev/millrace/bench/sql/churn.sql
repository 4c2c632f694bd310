-- Transactions of 60 inserts, 30 updates and 10 deletes, for any `orders` that has a `qty` and an indexed `id`.
CREATE TABLE stream LIKE orders;

DELIMITER //
CREATE PROCEDURE churn(changes INT) BEGIN
  DECLARE i INT DEFAULT 0;
  WHILE i < changes * 0.6 DO
    START TRANSACTION;
    INSERT INTO stream SELECT * FROM orders WHERE id > i AND id <= i + 60;
    UPDATE stream SET qty = qty + 1 WHERE id > i AND id <= i + 30;
    DELETE FROM stream WHERE id > i + 50 AND id <= i + 60;
    COMMIT;
    SET i = i + 60;
  END WHILE;
END//
