package dev.millrace.cli.migrate.river;

import dev.millrace.cli.migrate.model.Node;
import dev.millrace.cli.migrate.model.Spot;
import dev.millrace.cli.migrate.model.TextFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads TOML into nodes. */
final class TomlFile {
    private TomlFile() {}

    static Node read(Path file) {
        Spot start = new Spot(file.toString(), 1, 1);
        TomlParseResult toml = Toml.parse(TextFiles.read(file));
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            // The library quotes what it did not expect, which may be a password without its quotes.
            String problem = String.valueOf(first.getMessage())
                    .replaceFirst("(?s)^Unexpected .*, expected", "expected")
                    .replaceFirst("(?s)^(Unexpected|Invalid escape sequence) .*", "$1 text");
            throw spot(first.position(), start).failure("This is not TOML: " + problem + ".");
        }
        return node(toml, start);
    }

    /** The river's library takes a setting's name in any letter case. */
    static Map<String, Node> settings(Node table) {
        Map<String, Node> settings = new LinkedHashMap<>();
        table.table().forEach((name, value) -> {
            if (settings.put(name.toLowerCase(Locale.ROOT), value) != null) {
                throw value.spot().failure(name + " is set twice. Keep one.");
            }
        });
        return settings;
    }

    private static Node node(@Nullable Object value, Spot spot) {
        if (value instanceof TomlTable table) {
            Map<String, Node> entries = new LinkedHashMap<>();
            for (String key : table.keySet()) {
                entries.put(key, node(table.get(List.of(key)), spot(table.inputPositionOf(List.of(key)), spot)));
            }
            return new Node.Table(spot, entries);
        } else if (value instanceof TomlArray array) {
            return new Node.Sequence(
                    spot,
                    IntStream.range(0, array.size())
                            .mapToObj(i -> node(array.get(i), spot(array.inputPositionOf(i), spot)))
                            .toList());
        }
        return new Node.Scalar(spot, String.valueOf(value), value instanceof Number);
    }

    private static Spot spot(@Nullable TomlPosition position, Spot outer) {
        return position == null ? outer : new Spot(outer.file(), position.line(), position.column());
    }
}
