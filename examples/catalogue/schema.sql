CREATE DATABASE catalogue CHARACTER SET utf8mb4;
USE catalogue;

CREATE TABLE makers (
  id INT PRIMARY KEY,
  name VARCHAR(60) NOT NULL,
  latitude DECIMAL(8,5) NOT NULL,
  longitude DECIMAL(8,5) NOT NULL);

CREATE TABLE products (
  id INT PRIMARY KEY,
  maker_id INT NOT NULL,
  title VARCHAR(120) NOT NULL,
  listed BOOLEAN NOT NULL DEFAULT TRUE,
  KEY (maker_id));

CREATE TABLE variants (
  id INT PRIMARY KEY,
  product_id INT NOT NULL,
  colour VARCHAR(20) NOT NULL,
  price DECIMAL(8,2) NOT NULL,
  stock INT NOT NULL,
  KEY (product_id));

CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(60) NOT NULL);

CREATE TABLE product_categories (
  product_id INT,
  category_id INT,
  PRIMARY KEY (product_id, category_id),
  KEY (category_id));

INSERT INTO makers VALUES (1, 'Aire Pottery', 53.79965, -1.54912), (2, 'Douro Forge', 41.14961, -8.61099);
INSERT INTO products VALUES
  (1, 1, 'Stoneware teapot', TRUE), (2, 1, 'Stoneware mug', TRUE), (3, 2, 'Steel kettle', TRUE), (4, 2, 'Steel trivet', FALSE);
INSERT INTO variants VALUES
  (1, 1, 'blue', 42.00, 3), (2, 1, 'white', 38.50, 0), (3, 2, 'blue', 12.00, 40), (4, 3, 'black', 64.00, 5);
INSERT INTO categories VALUES (1, 'Tea'), (2, 'Tableware'), (3, 'Cookware');
INSERT INTO product_categories VALUES (1, 1), (1, 2), (2, 2), (3, 1), (3, 3);
