dataSourceKey: defaultDS
destination: example
groupId: g1
esMapping:
  _index: clubs
  _id: id
  upsert: true
  sql: select concat('club_', c.id) as id, c.title from club c
