package dev.millrace.source.mysql.table;

import static dev.millrace.source.mysql.table.RandomColumn.json;
import static dev.millrace.source.mysql.table.RandomColumn.string;
import static dev.millrace.source.mysql.table.RandomColumn.unhex;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes columns of every type that a server has. */
final class RandomColumns {
    private static final String AS_UTF8 = "HEX(CONVERT(%s USING utf8mb4))";
    private static final String AS_TEXT = "CAST(%s AS CHAR)";
    private static final String AS_NUMBER = "CAST(%s + 0 AS CHAR)";

    private final Rig rig;
    private final RandomValues any;
    private final List<List<String>> collations;
    private final List<Supplier<RandomColumn>> makers = new ArrayList<>(List.of(
            this::integer,
            this::decimal,
            this::floating,
            this::bit,
            this::year,
            this::date,
            this::datetime,
            this::timestamp,
            this::time,
            this::text,
            this::text,
            this::binary,
            this::labels,
            this::document,
            this::geometry));

    RandomColumns(Rig rig, RandomValues any) {
        this.rig = rig;
        this.any = any;
        collations = rig.run("SELECT CHARACTER_SET_NAME, COLLATION_NAME FROM information_schema.COLLATIONS"
                + " WHERE CHARACTER_SET_NAME <> 'binary' AND (IS_DEFAULT = 'Yes' OR COLLATION_NAME LIKE '%bin'"
                + " OR COLLATION_NAME RLIKE '^utf8mb4_(general|unicode|0900)') ORDER BY 2");
        if (rig.server.mariaDb()) {
            makers.add(this::address);
        }
        if (rig.server.version() >= (rig.server.mariaDb() ? 110_700 : 90_000)) {
            makers.add(this::vector);
        }
    }

    RandomColumn next() {
        return makers.get(any.upTo(makers.size() - 1)).get();
    }

    private RandomColumn integer() {
        int size = any.upTo(4);
        int bits = List.of(8, 16, 24, 32, 64).get(size);
        String sign = any.oneOf("", "", " UNSIGNED", " ZEROFILL");
        String type =
                List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT").get(size)
                        + any.oneOf("", "(1)", "(255)")
                        + sign;
        return new RandomColumn(type, true, () -> any.integer(bits, !sign.isEmpty()), AS_NUMBER, RandomColumn::json);
    }

    private RandomColumn decimal() {
        int precision = 1 + any.upTo(64);
        int scale = any.upTo(Math.min(precision, 30));
        String sign = any.oneOf("", "", " ZEROFILL");
        return new RandomColumn(
                "DECIMAL(%d,%d)%s".formatted(precision, scale, sign),
                true,
                () -> any.decimal(precision, scale, !sign.isEmpty()),
                AS_NUMBER,
                RandomColumn::json);
    }

    private RandomColumn floating() {
        boolean single = any.oneOf(true, false);
        return new RandomColumn(
                (single ? "FLOAT" : "DOUBLE") + any.oneOf("", "", "(12,3)", " ZEROFILL"),
                true,
                () -> any.floating(single),
                "%s + 0e0",
                text -> json(
                        single
                                ? NumberOutput.toString((float) Double.parseDouble(text), true)
                                : NumberOutput.toString(Double.parseDouble(text), true)));
    }

    private RandomColumn bit() {
        int bits = any.oneOf(1, 64, 1 + any.upTo(63));
        return new RandomColumn(
                "BIT(" + bits + ")",
                true,
                () -> any.integer(bits, true),
                "CONV(HEX(%s), 16, 10)",
                text -> json(bits == 1 ? String.valueOf(text.equals("1")) : text));
    }

    private RandomColumn year() {
        return new RandomColumn(
                "YEAR",
                true,
                () -> any.oneOf(0, 1901, 2155, 1901 + any.upTo(254)).toString(),
                AS_NUMBER,
                RandomColumn::json);
    }

    private RandomColumn date() {
        return new RandomColumn("DATE", true, () -> "'" + any.date() + "'", AS_TEXT, text -> dated(text, ""));
    }

    private RandomColumn datetime() {
        int digits = any.upTo(6);
        return new RandomColumn(
                "DATETIME(" + digits + ")",
                true,
                () -> "'" + any.date() + " " + any.clock(23, digits) + "'",
                AS_TEXT,
                text -> dated(text, ""));
    }

    private RandomColumn timestamp() {
        int digits = any.upTo(6);
        return new RandomColumn(
                "TIMESTAMP(" + digits + ")",
                true,
                () -> "'%s %s'"
                        .formatted(
                                any.oneOf(
                                        "0000-00-00",
                                        "1970-01-02",
                                        "2038-01-19",
                                        LocalDate.ofEpochDay(any.upTo(49_000))),
                                any.clock(23, digits)),
                AS_TEXT,
                text -> dated(text, "Z"));
    }

    private static JsonNode dated(String text, String zone) {
        try {
            return string(
                    LocalDate.parse(text.substring(0, 10)) + text.substring(10).replace(' ', 'T') + zone);
        } catch (DateTimeException impossible) {
            return json("null");
        }
    }

    private RandomColumn time() {
        int digits = any.upTo(6);
        return new RandomColumn(
                "TIME(" + digits + ")",
                true,
                () -> "'" + any.oneOf("", "-") + any.clock(838, digits) + "'",
                AS_TEXT,
                RandomColumn::string);
    }

    private RandomColumn text() {
        List<String> collation = collations.get(any.upTo(collations.size() - 1));
        int length = any.oneOf(1, 5, 63, 64, 100, 255);
        String type = any.oneOf(
                "CHAR(" + length + ")", "VARCHAR(" + length + ")", any.oneOf("TINY", "", "MEDIUM", "LONG") + "TEXT");
        String compressed = compressed(type);
        return new RandomColumn(
                type + compressed + " CHARACTER SET " + collation.get(0) + " COLLATE " + collation.get(1),
                type.endsWith(")") && length < 100 && compressed.isEmpty(),
                () -> "CONVERT(" + RandomValues.quoted(any.characters(length)) + " USING " + collation.get(0) + ")",
                AS_UTF8,
                hex -> string(unhex(hex)));
    }

    private RandomColumn binary() {
        int length = any.oneOf(1, 16, 255);
        String type = any.oneOf(
                "BINARY(" + length + ")",
                "VARBINARY(" + any.oneOf(length, 256) + ")",
                any.oneOf("TINY", "", "MEDIUM", "LONG") + "BLOB");
        String compressed = compressed(type);
        return new RandomColumn(
                type + compressed,
                type.endsWith(")") && compressed.isEmpty(),
                () -> any.bytes(length),
                "HEX(%s)",
                hex -> string(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex))));
    }

    private String compressed(String type) {
        return rig.server.mariaDb() && !type.matches("(CHAR|BINARY).*") ? any.oneOf("", "", " COMPRESSED") : "";
    }

    private RandomColumn labels() {
        boolean set = any.oneOf(true, false);
        int count = set ? any.oneOf(1, 8, 9, 33, 64) : any.oneOf(1, 4, 300);
        String labels = IntStream.range(0, count)
                .mapToObj(i -> "'" + any.oneOf("é", "it''s", "a\\\\b", "\\n", "中", " unsigned)", set ? "\"" : "x'',''y")
                        + (count - i) + "'")
                .collect(joining(","));
        return new RandomColumn(
                (set ? "SET(" : "ENUM(") + labels + ") CHARACTER SET " + any.oneOf("utf8", "gbk", "utf8mb4"),
                true,
                () -> set ? any.integer(count, true) : String.valueOf(any.upTo(count)),
                AS_UTF8,
                hex -> set
                        ? Json.MAPPER.valueToTree(
                                hex.isEmpty() ? new String[0] : unhex(hex).split(",", -1))
                        : string(unhex(hex)));
    }

    private RandomColumn document() {
        return new RandomColumn(
                "JSON",
                false,
                () -> "JSON_EXTRACT(JSON_ARRAY(" + any.json(3, !rig.server.mariaDb()) + "), '$[0]')",
                AS_UTF8,
                hex -> json(unhex(hex).replace("\n", "\\n").replace("\u001f", "\\u001f")));
    }

    private RandomColumn geometry() {
        String type = any.oneOf(
                "GEOMETRY",
                "POINT",
                "POINT",
                "LINESTRING",
                "POLYGON",
                "MULTIPOINT",
                "MULTILINESTRING",
                "MULTIPOLYGON",
                "GEOMETRYCOLLECTION");
        int srid = any.oneOf(0, 4326);
        boolean declared = rig.isMySql(80_000) && any.oneOf(true, false);
        Supplier<String> literal = () -> "ST_GeomFromText('" + any.shape(type) + "', " + srid + ")";
        return declared && srid == 4326 && type.equals("POINT")
                ? new RandomColumn("POINT SRID 4326", false, literal, "ST_AsGeoJSON(%s)", RandomColumns::latLon)
                : new RandomColumn(
                        type + (declared ? " SRID " + srid : ""),
                        false,
                        literal,
                        "ST_AsGeoJSON(%s)",
                        RandomColumn::json);
    }

    private static JsonNode latLon(String geoJson) {
        JsonNode point = json(geoJson).get("coordinates");
        return Json.MAPPER.valueToTree(Map.of("lat", point.get(1), "lon", point.get(0)));
    }

    private RandomColumn vector() {
        int dimensions = any.oneOf(1, 3, 100);
        String name = rig.server.mariaDb() ? "VEC_FromText" : "STRING_TO_VECTOR";
        return new RandomColumn(
                "VECTOR(" + dimensions + ")",
                false,
                () -> name + "('[" + any.some(dimensions, dimensions, () -> String.valueOf(any.upTo(800) / 8.0 - 50))
                        + "]')",
                rig.server.mariaDb() ? "VEC_ToText(%s)" : "VECTOR_TO_STRING(%s)",
                RandomColumn::json);
    }

    private RandomColumn address() {
        String type = any.oneOf("UUID", "INET4", "INET6");
        Supplier<String> literal = () -> IntStream.range(0, type.equals("INET4") ? 2 : 8)
                .map(i ->
                        type.equals("UUID") && i == 3 ? any.upTo(0x7FFF) : any.oneOf(0, 0, 0, 0xFFFF, any.upTo(0xFFFF)))
                .mapToObj("%04x"::formatted)
                .collect(joining("", "x'", "'"));
        return new RandomColumn(type, true, literal, AS_TEXT, RandomColumn::string);
    }
}
