package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Names of columns, tables and types that an index does not take as they are. */
class NamesIT {
    private final Search search = Nodes.selected();

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void escapesOnlyTheColumnNamesThatTheServerRefuses(Search.Kind kind) {
        Schema text = ValueKind.STRING.builder().optional().build();
        Schema line =
                SchemaBuilder.struct().field("No.", text).field("_id", text).build();
        Stream<Object> columns = Stream.of("No.", ".a", "a..b", "a. .b", "p", "p.1", "p%2E1", "q.1", "_id", "_type")
                .flatMap(name -> Stream.of(name, text));
        Table table = new Table(
                "odd",
                Stream.concat(
                                columns,
                                Stream.of("lines", SchemaBuilder.array(line).build()))
                        .toArray());
        try (Driver sink = new Driver(Nodes.of(kind))) {
            sink.put(table.read("""
                    {'id': 1, 'No.': 'b', '.a': 'c', 'a..b': 'd', 'a. .b': 'e', 'p': 'f', 'p.1': 'g', 'p%2E1': 'h',
                     'q.1': 'i', '_id': 'j', '_type': 'k', 'lines': [{'No.': 'l', '_id': 'm'}]}"""));
            sink.expect(table.topic(), """
                    {'1': {'id': 1, 'No%2E': 'b', '%2Ea': 'c', 'a%2E%2Eb': 'd', 'a%2E %2Eb': 'e', 'p': 'f',
                     'p%2E1%': 'g', 'p%2E1': 'h', 'q.1': 'i', '%5Fid': 'j', 'TYPE': 'k',
                     'lines': [{'No%2E': 'l', '_id': 'm'}]}}""".replace("TYPE", kind == Search.Kind.ES7 ? "%5Ftype" : "_type"));
            String words = "b c d e f g h i j l m" + (kind == Search.Kind.ES7 ? " k" : "");
            String query = "{'query_string': {'query': '" + words.replace(" ", " AND ") + "'}}";
            assertThat(Nodes.of(kind).count(table.topic(), Table.json(query))).isEqualTo(1);
        }
    }

    @Test
    void aColumnKeepsItsFieldWhenItsNeighboursChange() {
        Table before = new Table("neighbours", "a", ValueKind.INT32, "a.1", ValueKind.INT32, "b.1", ValueKind.INT32);
        Table after = new Table("neighbours", "a.1", ValueKind.INT32, "b.1", ValueKind.INT32, "b", ValueKind.INT32);
        try (Driver sink = new Driver(search)) {
            sink.put(before.read("{'id': 1, 'a': 1, 'a.1': 2, 'b.1': 3}")).settle();
            sink.put(after.read("{'id': 1, 'a.1': 2, 'b.1': 3, 'b': 4}"))
                    .expect(after.topic(), "{'1': {'id': 1, 'a%2E1': 2, 'b.1': 3, '%62': 4}}");
        }
    }

    @Test
    void anOverrideByNameTakesLongAndMalformedValues() {
        Table table = new Table("by_name", "j", ValueKind.JSON, "k", ValueKind.TEXT, "g", ValueKind.GEOMETRY);
        String overrides = "{'j': 'flattened', 'k': ' Keyword', 'g': 'geo_point'}";
        String wide = "語".repeat(14_000);
        String deep = "{'a': ".repeat(99) + 1 + "}".repeat(99);
        String row = "{'id': 1, 'j': {'colour': 'red', 'wide': '" + wide + "', 'deep': " + deep + "}, 'k': '" + wide
                + "', 'g': {'type': 'Point', 'coordinates': [1e300, 0]}}";
        try (Driver sink = new Driver(search, "mapping.overrides", Table.json(overrides))) {
            sink.put(table.read(row)).expect(table.topic(), "{'1': " + row + "}");
            assertThat(search.count(table.topic(), Table.json("{'term': {'j.colour': 'red'}}")))
                    .isEqualTo(1);
        }
    }

    @Test
    void aTableRenamedInCaseTakesOverItsIndexOnceTheOldNameIsSwept() {
        Table old = new Table("Renamed");
        Table renamed = new Table("renamed");
        SinkRecord[] history = {old.read("{'id': 1}"), old.read("{'id': 2}"), old.marker(Table.nextSeq(), 1)};
        try (Driver sink = new Driver(search);
                Driver other = new Driver(search)) {
            sink.put(history[0], history[1]).settle();
            other.put(renamed.read("{'id': 1}"), renamed.read("{'id': 3}")).awaitRetries(1);
            sink.put(history[2]).settle();
            other.expect(renamed.topic(), "{'1': {'id': 1}, '3': {'id': 3}}");

            // A replay of the old name's records passes, but a new table of that name does not get in.
            sink.put(history).expect(renamed.topic(), "{'1': {'id': 1}, '3': {'id': 3}}");
            sink.put(old.read("{'id': 4}"))
                    .until("the row is refused or written", () -> sink.metric("Retried") >= 2 || sink.commit());
            sink.expectNow(renamed.topic(), "{'1': {'id': 1}, '3': {'id': 3}}");
        }
    }
}
