package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanalImportTest {
    private static final String SOURCE = "canal-source";
    private static final String SINK = "canal-sink";

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({"application.yml", "es7", "."})
    void findsTheMappingsFromAnyOfTheAdaptersFiles(String given) throws IOException {
        Imported imported = Imported.of(
                        Imported.sample("canal", home, text -> text).resolve(given))
                .assertValid();

        imported.run().expect(0);
        assertThat(imported.files()).containsOnlyKeys(SOURCE, SINK);
        assertThat(imported.settings(SOURCE))
                .containsEntry("documents", "clubs,members")
                .containsEntry("documents.members.database", "old_canal")
                .containsEntry("documents.members.key", "_id")
                .containsEntry("datetime.timezone", "Asia/Shanghai");
        assertThat(imported.settings(SINK))
                .containsEntry("connection.url", "http://127.0.0.1:9200")
                .containsEntry("targets.members.index", "members")
                .containsEntry("transforms.members-hide.exclude", "_id, club_id")
                .containsEntry("transforms.members-field-1.separator", ";");
        assertThat(imported.notes("differs")).anyMatch(note -> note.startsWith("esMapping etlCondition: "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            t.id _id, t.a                                    | _id         | ${key}                  | _id            |
            `t`.`id` AS `_id`, f(a, 'from') AS b             | _id         | ${key}                  | _id            |
            t.a, /* , */ t.id as '_id'                       | _id         | ${key}                  | _id            |
            concat('o_', t.id) as _id, t.id as order_id      | order_id    | o_${row.order_id}       | _id            |
            CONCAT_WS("-", t.a, t.b)_id, t.a                 | a,id_part_1 | ${row.a}-${row.id_part_1} | _id, id_part_1 | , t.b AS id_part_1
            """)
    void makesTheIdOfTheKey(String list, String key, String id, String hidden, String added) throws IOException {
        Imported imported = mapping("_id: _id\n  sql: |\n    select " + list + " from t");

        assertThat(imported.settings(SOURCE))
                .containsEntry("documents.one.key", key)
                .containsEntry("documents.one.sql", "select " + list + Objects.toString(added, "") + " from t");
        assertThat(imported.settings(SINK))
                .containsEntry("targets.one.id", id)
                .containsEntry("transforms.one-hide.exclude", hidden);
    }

    @Test
    void aChildKeepsTheFieldOfItsParent() throws IOException {
        Imported imported = mapping("""
                _id: _id
                  sql: select t.id as _id, t.owner from t
                  relations: {kin: {name: order, parent: owner}}
                  skips: [owner, unselected]""");

        assertThat(imported.settings(SINK))
                .containsEntry("targets.one.join.field", "kin")
                .containsEntry("targets.one.join.name", "order")
                .containsEntry("targets.one.join.parent", "${row.owner}")
                .containsEntry("transforms.one-hide.exclude", "_id");
        assertThat(imported.notes("differs")).anyMatch(note -> note.startsWith("esMapping skips: owner stays"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            pk: id¶  sql: select id from t                                  | esMapping: With pk
            _id: _id¶  sql: select md5(id) as _id from t                    | esMapping: A deleted row
            _id: _id¶  sql: select concat(a, 1 + b) as _id from t           | esMapping: A deleted row
            _id: _id¶  sql: select id from t                                | esMapping: Its sql selects no _id
            _id: id¶  sql: select id from t union select id from u          | esMapping: Its sql must be one SELECT
            _id: id¶  sql: select id, a from t¶  objFields: {a: 'array:.+'} | esMapping objFields: a stays text
            _id: id¶  sql: select id from t¶  shards: 3                     | esMapping shards: Millrace has no such
            """)
    void saysWhatItCannotCarryOver(String settings, String note) throws IOException {
        Imported imported = mapping(settings.replace('¶', '\n'));

        imported.run().expect(1);
        assertThat(imported.notes("not_carried")).singleElement().asString().startsWith(note);
    }

    @Test
    void mappingsThatEachAddFieldsToADocumentShareIt() throws IOException {
        Imported imported = changed(text -> text.replace("_index: clubs", "_index: members"));

        assertThat(imported.notes("not_carried")).isEmpty();
        assertThat(imported.settings(SINK))
                .containsEntry("targets.clubs.write.method", "upsert")
                .containsEntry("targets.members.write.method", "upsert");
    }

    @Test
    void aMappingThatNoAdapterRunsIsReported() throws IOException {
        Imported imported = changed(text -> text.contains("clubs") ? text.replace("g1", "g2") : text);

        assertThat(imported.notes("not_carried")).singleElement().asString().contains("groupId 'g2'");
    }

    @Test
    void readsSpringsSpellingsAndVariablesAndTheTransportMode() throws IOException {
        Imported imported = changed(text -> text.replace("srcDataSources", "src-data-sources")
                .replace("_index", "index")
                .replace("password: sync", "password: ${DB_PASSWORD}")
                .replace("127.0.0.1:9200", "a:9300, b:9300")
                .replace("mode: rest", "security: {auth: 'me:hunter2'}"));

        assertThat(imported.run().expect(0).out()).doesNotContain("hunter2");
        assertThat(imported.settings(SOURCE)).containsEntry("database.password", "${env:DB_PASSWORD}");
        assertThat(imported.settings(SINK))
                .containsEntry("connection.url", "http://a:9200,http://b:9200")
                .containsEntry("connection.password", "hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a.properties        | connector.class=io.debezium.connector.mysql.MySqlConnector | Debezium
            a.json              | {"config": {"connector.class": "io.confluent.connect.elasticsearch.ElasticsearchSinkConnector"}} | Confluent's sink
            schema.json         | [{"database": "a", "index": "b", "nodes": {"table": "c"}}] | PGSync
            instance.properties | canal.instance.master.address=127.0.0.1:3306               | a Canal server
            a.yml               | dbMapping: {table: a}                                      | does not write to Elasticsearch
            a.yml               | esMapping: {_index: a}                                     | application.yml
            a.yml               | services: {db: {image: mysql}}                             | no format that import knows
            a.txt               | hello                                                      | no format that import knows
            """)
    void namesAFormatThatItDoesNotRead(String name, String text, String message) throws IOException {
        Path folder = Files.createDirectory(home.resolve("alone"));
        assertThat(Imported.ofText(folder, name, text).run().expect(2).err()).contains(name, message);
    }

    private Imported changed(UnaryOperator<String> change) throws IOException {
        return Imported.of(Imported.sample("canal", home, change).resolve("application.yml"))
                .assertValid();
    }

    private Imported mapping(String settings) throws IOException {
        Path folder = Imported.sample("canal", home, text -> text).resolve("es7");
        String text = "dataSourceKey: defaultDS\ndestination: example\nesMapping:\n  _index: i\n  " + settings;
        return Imported.ofText(folder, "one.yml", text).assertValid();
    }
}
