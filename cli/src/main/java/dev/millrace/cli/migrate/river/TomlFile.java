package dev.millrace.cli.migrate.river;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.FilePosition;
import dev.millrace.cli.migrate.model.ImportFiles;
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

    static ConfigNode read(Path file) {
        FilePosition start = new FilePosition(file.toString(), 1, 1);
        TomlParseResult toml = Toml.parse(ImportFiles.read(file));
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
    static Map<String, ConfigNode> settings(ConfigNode table) {
        Map<String, ConfigNode> settings = new LinkedHashMap<>();
        table.table().forEach((name, value) -> {
            if (settings.put(name.toLowerCase(Locale.ROOT), value) != null) {
                throw value.spot().failure(name + " is set twice. Keep one.");
            }
        });
        return settings;
    }

    private static ConfigNode node(@Nullable Object value, FilePosition spot) {
        if (value instanceof TomlTable table) {
            Map<String, ConfigNode> entries = new LinkedHashMap<>();
            for (String key : table.keySet()) {
                entries.put(key, node(table.get(List.of(key)), spot(table.inputPositionOf(List.of(key)), spot)));
            }
            return new ConfigNode.Table(spot, entries);
        } else if (value instanceof TomlArray array) {
            return new ConfigNode.Sequence(
                    spot,
                    IntStream.range(0, array.size())
                            .mapToObj(i -> node(array.get(i), spot(array.inputPositionOf(i), spot)))
                            .toList());
        }
        return new ConfigNode.Scalar(spot, String.valueOf(value), value instanceof Number);
    }

    private static FilePosition spot(@Nullable TomlPosition position, FilePosition outer) {
        return position == null ? outer : new FilePosition(outer.file(), position.line(), position.column());
    }
}
