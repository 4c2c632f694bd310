package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A row of information_schema. What is NULL, or what this server's version lacks, reads as "". */
record CatalogRow(Map<String, Integer> places, List<String> values) {
    /** Names are bound as parameters. */
    static List<CatalogRow> all(Connection connection, String sql, List<String> names) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < names.size(); i++) {
                query.setString(i + 1, names.get(i));
            }
            try (ResultSet result = query.executeQuery()) {
                Map<String, Integer> places = new HashMap<>();
                for (int i = 0; i < result.getMetaData().getColumnCount(); i++) {
                    places.put(result.getMetaData().getColumnLabel(i + 1), i);
                }
                List<CatalogRow> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> values = new ArrayList<>();
                    for (int i = 1; i <= places.size(); i++) {
                        values.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(new CatalogRow(places, values));
                }
                return rows;
            }
        }
    }

    String get(String name) {
        Integer place = places.get(name);
        return place == null ? "" : values.get(place);
    }

    boolean is(String name, String value) {
        return get(name).equals(value);
    }

    long number(String name) {
        return get(name).isEmpty() ? 0 : Long.parseLong(get(name));
    }

    TableId table() {
        return new TableId(get("TABLE_SCHEMA"), get("TABLE_NAME"));
    }
}
