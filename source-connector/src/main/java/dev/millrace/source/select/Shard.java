package dev.millrace.source.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.TableId;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of several sets of tables that are alike, such as a tenant's.
 *
 * @param values the text that each {@code ${name}} stands for, in the order in which they lead the documents' keys
 */
public record Shard(Map<String, String> values) {
    public static final Shard NONE = new Shard(Map.of());

    static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

    /** Makes {@code orders_${n}} one word of the same length for the tokenizer, which takes any letter beyond ASCII. */
    public static String asWords(String sql) {
        return PLACEHOLDER.matcher(sql).replaceAll("\\$«$1»");
    }

    public static String fromWords(String name) {
        return name.replaceAll("\\$«(\\w+)»", "\\${$1}");
    }

    /** Lists the placeholders' names in a table's name. */
    public static List<String> namesIn(TableId table) {
        return PLACEHOLDER
                .matcher(table.toString())
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    public static Shard of(List<String> names, List<String> values) {
        Map<String, String> byName = new LinkedHashMap<>();
        IntStream.range(0, names.size()).forEach(i -> byName.put(names.get(i), values.get(i)));
        return new Shard(byName);
    }

    /** Reads the values out of what {@link #toString} wrote. */
    public static List<String> valuesIn(String text) {
        return text.isEmpty()
                ? List.of()
                : Stream.of(text.split("/", -1))
                        .map(value -> URLDecoder.decode(value, UTF_8))
                        .toList();
    }

    public TableId fill(TableId table) {
        return new TableId(fill(table.db()), fill(table.table()));
    }

    public String fill(String name) {
        return fill(name, UnaryOperator.identity());
    }

    /** Replaces the shard's placeholders with their escaped values, and leaves any others. */
    String fill(String text, UnaryOperator<String> escape) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String value = values.get(found.group(1));
            return Matcher.quoteReplacement(value == null ? found.group() : escape.apply(value));
        });
    }

    /** Offsets and indices store this form. */
    @Override
    public String toString() {
        return values.values().stream()
                .map(value -> URLEncoder.encode(value, UTF_8))
                .collect(joining("/"));
    }
}
