-- A sink's mask serves all tables, and its column is renamed while the pipeline is stopped.
CREATE TABLE patients (id INT PRIMARY KEY, name VARCHAR(20), Ssn VARCHAR(20));
CREATE TABLE wards (id INT PRIMARY KEY, name VARCHAR(20));
INSERT INTO patients VALUES (1,'a','111'),(2,'b','222'),(3,'c','333');
INSERT INTO wards VALUES (1,'w');
-- @sink {"transforms": "m", "transforms.m.type": "dev.millrace.transforms.MaskFields", "transforms.m.fields": "ssn"}
-- @start
-- @mirror wards
-- @finds patients 3 {"match_all": {}}
-- @stop
ALTER TABLE patients RENAME COLUMN Ssn TO tax_id;
INSERT INTO patients VALUES (4,'d','444');
INSERT INTO wards VALUES (2,'x');
-- @start
-- @mirror wards
-- @reports no longer has ssn
-- @finds patients 0 {"exists": {"field": "tax_id"}}
-- @stop
-- @sink {"transforms.m.fields": "ssn, tax_id"}
-- @start
-- @doc ["1", {"id": 1, "name": "a", "tax_id": "****"}]
-- @doc ["2", {"id": 2, "name": "b", "tax_id": "****"}]
-- @doc ["3", {"id": 3, "name": "c", "tax_id": "****"}]
-- @doc ["4", {"id": 4, "name": "d", "tax_id": "****"}]
-- @expect patients
