package dev.millrace.cli.preview;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.core.Json;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;

/**
 * A row's key as a person types it: {@code 7}, {@code 7,2}, {@code order_id=7,line=2}, the document's id {@code 7:2}, or JSON.
 */
public record TypedKey(String text) {
    private static final Pattern NAMED = Pattern.compile("(?s)\\s*`?([^=`]+?)`?\\s*=(.*)");
    private static final Pattern HEX = Pattern.compile("(?i)(?:0x)?((?:-?\\p{XDigit}{2})+)");

    /** Returns the key as the table's records have it, or nothing if it is that of another shard. */
    public Optional<String> in(PipelineTable table) {
        List<Field> fields = table.rows().keyFields();
        try {
            return table.rows().parseKey(fields(fields));
        } catch (DataException e) {
            String hint = fields.size() > 1 ? " If a value has a comma, give the key as a JSON object." : "";
            throw new CommandException("--key does not fit. " + CommandException.describe(e) + hint, e);
        }
    }

    /** The error for a key that is in none of a document's shards. */
    public static CommandException noSuchShard() {
        return new CommandException(
                "No shard of that document has this key. Its first values must name one that exists.");
    }

    /** Returns an object with the key's fields. */
    JsonNode fields(List<Field> fields) {
        JsonNode json = Json.treeOrMissing(text.getBytes(UTF_8), text.getBytes(UTF_8).length);
        if (json.isObject()
                && json.size() == fields.size()
                && fields.stream().allMatch(field -> json.has(field.name()))) {
            return json;
        }
        ObjectNode key = Json.MAPPER.createObjectNode();
        if (json.isArray() && fields.size() > 1 && json.size() == fields.size()) {
            fields.forEach(field -> key.set(field.name(), json.get(field.index())));
            return key;
        }
        List<String> parts = parts(fields.size());
        if (parts.size() != fields.size() || (json.isObject() && fields.size() > 1)) {
            throw wrongShape(fields);
        }
        for (int i = 0; i < parts.size(); i++) {
            Matcher pair = NAMED.matcher(parts.get(i));
            Optional<Field> named = fields.stream()
                    .filter(field -> pair.matches() && field.name().equalsIgnoreCase(pair.group(1)))
                    .findFirst();
            Field field = named.orElse(fields.get(i));
            key.put(field.name(), value(field, named.isPresent() ? pair.group(2) : parts.get(i)));
        }
        if (key.size() != fields.size()) {
            throw wrongShape(fields);
        }
        return key;
    }

    /** A key of one column is never split, so it may hold any character. */
    private List<String> parts(int wanted) {
        if (wanted == 1) {
            return List.of(text);
        }
        List<String> byComma = List.of(text.split(",", -1));
        return byComma.size() == wanted
                ? byComma
                : Stream.of(text.split("(?<!\\\\):", -1))
                        .map(part -> part.replaceAll("\\\\(.)", "$1"))
                        .toList();
    }

    /** Records have binary values in base64, while ids and MySQL's clients show them in hex. */
    private static String value(Field field, String typed) {
        String value = typed.strip();
        Matcher hex = HEX.matcher(value);
        if (field.schema().type() == Schema.Type.BYTES && field.schema().name() == null && hex.matches()) {
            return Base64.getEncoder()
                    .encodeToString(HexFormat.of().parseHex(hex.group(1).replace("-", "")));
        }
        return value;
    }

    private static CommandException wrongShape(List<Field> fields) {
        return new CommandException("The key has " + TextLayout.count(fields.size(), "column") + ". Give --key as "
                + fields.stream().map(field -> field.name() + "=VALUE").collect(joining(","))
                + ", or as a JSON object.");
    }
}
