package dev.millrace.source.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.server.TableId;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of a table's topic and of its schemas. */
final class TopicNames {
    private static final Pattern ILLEGAL = Pattern.compile("[^\\w-]");
    private static final int MAX_LENGTH = 249;

    private TopicNames() {}

    /** A name that had to be changed ends in a hash, or two tables with Chinese names would share a topic. */
    static String of(String prefix, TableId table) {
        String topic = prefix + '.' + legal(table.db()) + '.' + legal(table.table());
        if (topic.equals(prefix + '.' + table) && topic.length() <= MAX_LENGTH) {
            return topic;
        }
        String hash = "-" + HexFormat.of().toHexDigits((int) Fingerprint.of(table.quoted()));
        return topic.substring(0, Math.min(topic.length(), MAX_LENGTH - hash.length())) + hash;
    }

    static String schemaStem(String topic) {
        return Stream.of(topic.split("\\.", -1)).map(FieldNames.AVRO::adjust).collect(joining("."));
    }

    private static String legal(String name) {
        return ILLEGAL.matcher(name).replaceAll("_");
    }
}
