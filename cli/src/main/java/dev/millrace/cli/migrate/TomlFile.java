package dev.millrace.cli.migrate;

import dev.millrace.cli.pipeline.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
        TomlParseResult toml = Toml.parse(TextFile.read(file));
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            // The library quotes what it did not expect, which may be a password without its quotes.
            String problem = String.valueOf(first.getMessage())
                    .replaceFirst("(?s)^Unexpected .*, expected", "expected")
                    .replaceFirst("(?s)^(Unexpected|Invalid escape sequence) .*", "$1 text");
            throw position(first.position(), start).failure("This is not TOML: " + problem + ".");
        }
        return node(toml, start);
    }

    /** Returns the table with its names in lower case, since the river takes them in any letter case. */
    static ConfigNode.Table settings(ConfigNode table) {
        Map<String, ConfigNode> settings = new LinkedHashMap<>();
        table.table().forEach((name, value) -> {
            if (settings.put(name.toLowerCase(Locale.ROOT), value) != null) {
                throw value.failure(name + " is set twice. Keep one.");
            }
        });
        return new ConfigNode.Table(table.position(), settings);
    }

    private static ConfigNode node(@Nullable Object value, FilePosition position) {
        if (value instanceof TomlTable table) {
            Map<String, ConfigNode> entries = new LinkedHashMap<>();
            for (String key : table.keySet()) {
                entries.put(
                        key, node(table.get(List.of(key)), position(table.inputPositionOf(List.of(key)), position)));
            }
            return new ConfigNode.Table(position, entries);
        } else if (value instanceof TomlArray array) {
            List<ConfigNode> items = new ArrayList<>();
            for (int i = 0; i < array.size(); i++) {
                items.add(node(array.get(i), position(array.inputPositionOf(i), position)));
            }
            return new ConfigNode.Sequence(position, items);
        }
        return new ConfigNode.Scalar(position, String.valueOf(value), value instanceof Number);
    }

    private static FilePosition position(@Nullable TomlPosition position, FilePosition outer) {
        return position == null ? outer : new FilePosition(outer.file(), position.line(), position.column());
    }
}
