package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/** A value in a TOML, YAML or Logstash file. An accessor fails with the position if the value is of another kind. */
sealed interface ConfigNode {
    FilePosition position();

    /** A single value. {@code isNumber} tells 1 from "1", which matters in a comparison or as a parameter. */
    record Scalar(FilePosition position, String value, boolean isNumber) implements ConfigNode {}

    record Sequence(FilePosition position, List<ConfigNode> items) implements ConfigNode {}

    record Table(FilePosition position, Map<String, ConfigNode> entries) implements ConfigNode {}

    default CommandException failure(String problem) {
        return position().failure(problem);
    }

    default String text() {
        if (!(this instanceof Scalar scalar)) {
            throw failure("Expected a single value.");
        } else if (scalar.value.indexOf('\uFFFD') >= 0) {
            throw failure("This value is not in UTF-8. Save the file in UTF-8.");
        }
        return scalar.value;
    }

    default boolean flag() {
        return switch (text().strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw failure("Expected true or false.");
        };
    }

    default BigDecimal number() {
        if (!text().strip().matches("\\d{1,18}(\\.\\d{0,9})?")) {
            throw failure("Expected a number of 0 or more.");
        }
        return new BigDecimal(text().strip());
    }

    /** Returns the items. A single value counts as a list of one. */
    default List<ConfigNode> list() {
        return this instanceof Sequence sequence ? sequence.items : List.of(this);
    }

    default List<String> texts() {
        return list().stream().map(ConfigNode::text).toList();
    }

    /** Returns the entries. A list counts as names and values in turn, as it does in Logstash. */
    default Map<String, ConfigNode> table() {
        if (this instanceof Table table) {
            return table.entries;
        } else if (list().size() % 2 != 0) {
            throw failure("Expected pairs of a name and a value.");
        }
        Map<String, ConfigNode> entries = new LinkedHashMap<>();
        for (int i = 0; i < list().size(); i += 2) {
            entries.put(list().get(i).text(), list().get(i + 1));
        }
        return entries;
    }

    /** Returns the entries with those of inner tables among them, under their paths with dots. */
    default Table flattened() {
        Map<String, ConfigNode> flat = new LinkedHashMap<>();
        table().forEach((name, value) -> flatten(name, value, flat));
        return new Table(position(), flat);
    }

    private static void flatten(String path, ConfigNode node, Map<String, ConfigNode> flat) {
        if (node instanceof Table) {
            node.table().forEach((name, value) -> flatten(path + "." + name, value, flat));
        } else if (flat.put(path, node) != null) {
            throw node.failure(path + " is set twice. Keep one.");
        }
    }

    /** Returns a copy in which every name and value has been changed. */
    default ConfigNode withTexts(BiFunction<FilePosition, String, String> change) {
        if (this instanceof Scalar scalar) {
            return new Scalar(position(), change.apply(position(), scalar.value), scalar.isNumber);
        } else if (this instanceof Sequence) {
            return new Sequence(
                    position(),
                    list().stream().map(item -> item.withTexts(change)).toList());
        }
        Map<String, ConfigNode> entries = new LinkedHashMap<>();
        table().forEach((name, value) -> entries.put(change.apply(value.position(), name), value.withTexts(change)));
        return new Table(position(), entries);
    }
}
