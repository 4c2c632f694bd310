dataSourceKey: defaultDS
destination: example
groupId: g1
esMapping:
  _index: members
  _id: _id
  sql: "select m.id as _id, m.name, m.club_id, c.title as club, s.skills, m.profile, m.joined
        from member m
        left join club c on c.id = m.club_id
        left join (select member_id, group_concat(skill order by skill separator ';') as skills
                   from skill group by member_id) s on s.member_id = m.id"
  objFields:
    skills: array:;
    profile: object
  skips:
    - club_id
  etlCondition: "where m.joined >= {}"
  commitBatch: 3000
