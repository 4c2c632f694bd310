-- Text in five character sets other than UTF-8.
CREATE TABLE orders (id BIGINT PRIMARY KEY, qty INT NOT NULL,
  western VARCHAR(120) CHARSET latin1, russian VARCHAR(120) CHARSET cp1251, chinese VARCHAR(120) CHARSET gbk,
  japanese VARCHAR(120) CHARSET sjis, wide VARCHAR(120) CHARSET utf16);

INSERT INTO orders SELECT i, 1,
  CONCAT('Commande ', i, ' à livrer près du café, côté forêt, avant midi'),
  CONCAT('Заказ ', i, ' доставить к воротам до полудня'),
  CONCAT('订单 ', i, ' 请在中午之前送到北门，按两次门铃'),
  CONCAT('注文 ', i, ' は正午までに北門へ配達してください'),
  CONCAT('Order ', i, ' for São Paulo and 上海')
FROM numbers;
