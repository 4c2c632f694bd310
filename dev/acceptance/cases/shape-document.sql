-- Transforms on both sides, with paths into JSON. New types are searchable, and other tables are left alone.
CREATE TABLE t (id INT PRIMARY KEY, lat DECIMAL(8,5), lng DOUBLE, attrs TEXT, email VARCHAR(40), pin INT, seen VARCHAR(30));
CREATE TABLE u (id INT PRIMARY KEY, pin INT);
INSERT INTO t VALUES (1, 31.23, 121.47, '{"size": [1, 2], "token": "t0"}', 'a@example.com', 1234, '2024-05-06 07:08:09');
INSERT INTO t VALUES (2, NULL, 1, '', NULL, NULL, 'soon');
INSERT INTO u VALUES (1, 1234);
-- @source {"transforms": "json,hide,hash,geo"}
-- @source {"transforms.json.type": "dev.millrace.transforms.ParseJson", "transforms.json.fields": "attrs"}
-- @source {"transforms.hide.type": "dev.millrace.transforms.MaskFields", "transforms.hide.fields": "pin, attrs.token", "transforms.hide.tables": "$CASE\\.t"}
-- @source {"transforms.hash.type": "dev.millrace.transforms.MaskFields", "transforms.hash.fields": "email", "transforms.hash.hash.key": "example-secret"}
-- @source {"transforms.geo.type": "dev.millrace.transforms.ToGeoPoint", "transforms.geo.latitude": "lat", "transforms.geo.longitude": "lng"}
-- @sink {"transforms": "date,drop"}
-- @sink {"transforms.date.type": "dev.millrace.transforms.ConvertDate", "transforms.date.fields": "seen", "transforms.date.from": "iso8601", "transforms.date.timezone": "+08:00", "transforms.date.target": "@timestamp", "transforms.date.on.invalid.value": "null"}
-- @sink {"transforms.drop.type": "dev.millrace.transforms.SelectFields", "transforms.drop.exclude": "lat, lng, seen"}
-- @doc ["1", {"id": 1, "attrs": {"size": [1, 2], "token": "****"}, "email": "b67f43832d11b8105ae9b3f1f7340cf127bf782e2a6807eeb224452771c962fb", "pin": "****", "location": {"lat": 31.23, "lon": 121.47}, "@timestamp": "2024-05-05T23:08:09Z"}]
-- @doc ["2", {"id": 2, "attrs": null, "email": null, "pin": null, "location": null, "@timestamp": null}]
-- @start
-- @expect t
-- @mirror u
-- @finds t 1 {"geo_distance": {"distance": "10km", "location": {"lat": 31.2, "lon": 121.5}}}
-- @finds t 1 {"range": {"@timestamp": {"gte": "2024-05-05||/d", "lte": "2024-05-05||/d"}}}
-- @finds t 1 {"term": {"email": "b67f43832d11b8105ae9b3f1f7340cf127bf782e2a6807eeb224452771c962fb"}}
TRUNCATE t;
INSERT INTO t (id, pin) VALUES (2, 1);
-- @doc ["1", null]
-- @doc ["2", {"id": 2, "attrs": null, "email": null, "pin": "****", "location": null, "@timestamp": null}]
-- @expect t
