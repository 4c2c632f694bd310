-- New York kept its own mean time until 1883, and skipped 02:30 on that day in March.
-- @source {"datetime.timezone": "America/New_York", "tinyint1.as.boolean": "true", "column.exclude.list": "$CASE\\..*\\.secret"}
CREATE TABLE t (id INT PRIMARY KEY, at DATETIME, paid BOOLEAN, secret TEXT, area POLYGON);
INSERT INTO t VALUES (1, '1800-01-01', 1, 'x', NULL), (2, '2024-03-10 02:30:00', 0, 'y', ST_GeomFromText('POLYGON((0 0, 2.5 0, 0 1, 0 0))'));
-- @doc ["1", {"id": 1, "at": "1800-01-01T00:00:00-04:56:02", "paid": true, "area": null}]
-- @doc ["2", {"id": 2, "at": "2024-03-10T02:30:00-05:00", "paid": false, "area": {"type": "Polygon", "coordinates": [[[0, 0], [2.5, 0], [0, 1], [0, 0]]]}}]
CREATE TABLE streamed LIKE t;
-- @start
-- @expect t
INSERT INTO streamed SELECT * FROM t;
-- @expect streamed
-- @finds streamed 1 {"term": {"at": "2024-03-10T07:30:00Z"}}
-- @finds streamed 1 {"term": {"at": "1800-01-01T04:56:02Z"}}
