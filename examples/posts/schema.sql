CREATE DATABASE blog CHARACTER SET utf8mb4;
USE blog;

CREATE TABLE posts (
  id BIGINT PRIMARY KEY,
  title VARCHAR(200) NOT NULL,
  body TEXT NOT NULL,
  state ENUM('draft', 'public') NOT NULL);

-- Whatever else a post has is a row here, and every value is text.
CREATE TABLE properties (
  id BIGINT PRIMARY KEY AUTO_INCREMENT,
  post_id BIGINT NOT NULL,
  name VARCHAR(40) NOT NULL,
  value TEXT NOT NULL,
  KEY (post_id, name));

INSERT INTO posts VALUES
  (1, 'Rye sourdough', 'Feed the starter the night before.', 'public'),
  (2, 'Soda bread', 'No starter, and no waiting.', 'public'),
  (3, 'Brioche', 'Still testing this one.', 'draft');
INSERT INTO properties (post_id, name, value) VALUES
  (1, 'minutes', '240'), (1, 'rating', '4.5'), (1, 'baked_on', '2026-02-14'), (1, 'tag', 'rye'), (1, 'tag', 'slow'),
  (1, 'views', '1032'), (2, 'minutes', '45'), (2, 'tag', 'quick'), (3, 'minutes', '600');
