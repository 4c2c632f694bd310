-- Rows of 1 KB, for one UPDATE of them all.
CREATE TABLE articles (id BIGINT PRIMARY KEY, revision INT NOT NULL, body VARCHAR(1000) NOT NULL);
CREATE VIEW articles_documents AS SELECT id, JSON_OBJECT('id', id, 'revision', revision, 'body', body) document FROM articles;

INSERT INTO articles SELECT id, 1, RPAD('', 1000, CONCAT(note, ', ', email, '. ')) FROM orders;
