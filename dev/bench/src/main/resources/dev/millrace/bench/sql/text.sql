-- Texts of 100 KB with quotes, line ends and some letters beyond ASCII, cut from a longer one at different places.
CREATE TABLE orders (id BIGINT PRIMARY KEY, qty INT NOT NULL, body MEDIUMTEXT NOT NULL);

SET group_concat_max_len = 1000000;
SET @prose = (
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
  SELECT GROUP_CONCAT('Parcel ', HEX(CRC32(i)), ELT(1 + CRC32(i) % 4,
    ' left the depot before noon, and reached the "north" gate in good order. ',
    ' was held at customs until the sender had paid the duty that was owed.\n',
    ' went by rail to the coast, and by ship from there to São Paulo. ',
    ' came back unopened, since nobody of that name lives at the address. ') SEPARATOR '') FROM n);
INSERT INTO orders SELECT i, 1, SUBSTRING(@prose, 1 + i * 7919 % 50000, 100000) FROM numbers;
