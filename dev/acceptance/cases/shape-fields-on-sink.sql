-- Rename, split and convert, on the sink's side. Fields that a table lacks are passed over.
CREATE TABLE t (id INT PRIMARY KEY, col_a VARCHAR(20), tags VARCHAR(20), created INT UNSIGNED, slice CHAR(12));
INSERT INTO t VALUES (1, 'x', 'a, b,c', 1700000000, '201804141812'), (2, NULL, '', NULL, NULL);
-- @sink {"transforms": "rename,split,epoch,slice", "transforms.rename.type": "dev.millrace.transforms.RenameFields", "transforms.rename.renames": "col_a:name", "transforms.split.type": "dev.millrace.transforms.SplitList", "transforms.split.fields": "tags"}
-- @sink {"transforms.epoch.type": "dev.millrace.transforms.ConvertDate", "transforms.epoch.fields": "created", "transforms.epoch.from": "epoch_second"}
-- @sink {"transforms.slice.type": "dev.millrace.transforms.ConvertDate", "transforms.slice.fields": "slice", "transforms.slice.from": "yyyyMMddHHmm", "transforms.slice.timezone": "Asia/Shanghai"}
-- @doc ["1", {"id": 1, "name": "x", "tags": ["a", "b", "c"], "created": "2023-11-14T22:13:20Z", "slice": "2018-04-14T10:12:00Z"}]
-- @doc ["2", {"id": 2, "name": null, "tags": [], "created": null, "slice": null}]
-- @start
-- @expect t
-- @finds t 1 {"range": {"created": {"gte": "2023-11-14||/d", "lte": "2023-11-14||/d"}}}
DELETE FROM t WHERE id = 2;
-- @doc ["2", null]
-- @expect t
