package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table {@code t}, with a key of up to three columns and some others. */
final class RandomTable {
    private static final Comparator<JsonNode> BY_VALUE = (one, other) -> one.isNumber() && other.isNumber()
            ? one.decimalValue().compareTo(other.decimalValue())
            : one.equals(other) ? 0 : 1;

    private final Rig rig;
    private final RandomValues any;
    private final List<RandomColumn> columns = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final int keySize;
    private final String order;
    private final String definition;

    RandomTable(Rig rig, long seed) {
        this.rig = rig;
        any = new RandomValues(new Random(seed * 0x9E3779B97F4A7C15L));
        RandomColumns source = new RandomColumns(rig, any);
        keySize = 1 + any.upTo(2);
        Stream.generate(source::next)
                .filter(RandomColumn::keyable)
                .limit(keySize)
                .forEach(columns::add);
        Stream.generate(source::next).limit(any.upTo(14)).forEach(columns::add);
        List<String> declared = new ArrayList<>(List.of("version INT NOT NULL DEFAULT 1"));
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            names.add(TableId.quote(any.oneOf("c", "größe", "select ", "a`b", "名", "\"?{x}.", "") + i));
            String type = columns.get(i).type();
            // Without a default of its own, a TIMESTAMP may be set at each update.
            String rule = i >= keySize ? " NULL" : type.startsWith("TIMESTAMP") ? " NOT NULL DEFAULT 0" : " NOT NULL";
            declared.add(names.get(i) + " " + type + rule);
            if (i < keySize) {
                parts.add(names.get(i) + (rig.server.version() >= 80_000 ? any.oneOf("", "", " DESC") : ""));
            }
        }
        Collections.shuffle(declared, any.random());
        order = String.join(", ", parts);
        definition = "CREATE TABLE t (%s (%s), %s) ENGINE = %s"
                .formatted(
                        any.oneOf("PRIMARY KEY", "PRIMARY KEY", "UNIQUE"),
                        order,
                        String.join(", ", declared),
                        any.oneOf("InnoDB", "InnoDB", "InnoDB", rig.server.mariaDb() ? "MyISAM" : "InnoDB"));
    }

    String definition() {
        return definition;
    }

    void create() {
        if (rig.server.version() >= 80_000) {
            rig.run("SET GLOBAL binlog_row_metadata = "
                    + any.oneOf("FULL", rig.server.mariaDb() ? "NO_LOG" : "FULL", "MINIMAL"));
        }
        if (rig.server.mariaDb()) {
            rig.run("SET GLOBAL mysql56_temporal_format = " + any.oneOf("ON", "ON", "OFF"));
        }
        rig.run("DROP TABLE IF EXISTS t; " + definition);
    }

    /** Rows share the first values of their keys, so that paging has to look at the later ones. */
    String insert(int rows) {
        StringJoiner all =
                new StringJoiner(", ", "INSERT IGNORE INTO t (" + String.join(", ", names) + ") VALUES ", "");
        String[] values = new String[columns.size()];
        for (int row = 0; row < rows; row++) {
            for (int i = row == 0 ? 0 : any.upTo(keySize - 1); i < values.length; i++) {
                values[i] = i >= keySize && any.upTo(6) == 0
                        ? "NULL"
                        : columns.get(i).literal().get();
            }
            all.add("(" + String.join(", ", values) + ")");
        }
        return all.toString();
    }

    /** The rows must be in the order of the key. */
    void assertServerAgrees(CapturedTable table, List<RowImage> rows) {
        List<List<String>> said = rig.run(IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).oracle().formatted(names.get(i)))
                .collect(joining(
                        ", ",
                        "SET sort_buffer_size = 1 << 24; SELECT ",
                        " FROM t FORCE INDEX (" + TableId.quote(table.paging().name()) + ") ORDER BY " + order)));
        assertThat(rows).hasSameSizeAs(said).isNotEmpty();
        for (int row = 0; row < said.size(); row++) {
            JsonNode document = RandomColumn.json(Rig.text(rows.get(row).json()));
            for (Column column : table.schema().columns()) {
                int i = names.indexOf(column.quoted());
                if (i >= 0) {
                    String text = said.get(row).get(i);
                    JsonNode expected = text == null
                            ? RandomColumn.json("null")
                            : columns.get(i).expected().apply(text);
                    assertThat(document.get(column.field()))
                            .as("%.40s, which should be %.300s", columns.get(i).type(), expected)
                            .matches(actual -> expected.equals(BY_VALUE, (JsonNode) actual), "as the server says");
                }
            }
        }
    }
}
