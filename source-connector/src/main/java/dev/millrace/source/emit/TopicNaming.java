package dev.millrace.source.emit;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of topics and of their schemas. */
public final class TopicNaming {
    private static final Pattern NOT_AVRO = Pattern.compile("\\W");
    private static final int MAX_LENGTH = 249;

    private TopicNaming() {}

    /** A name that had to be changed ends in a hash, or two tables with Chinese names would share a topic. */
    public static String of(String prefix, String name, String legalName, int hash) {
        String topic = prefix + '.' + legalName;
        if (name.equals(legalName) && topic.length() <= MAX_LENGTH) {
            return topic;
        }
        String suffix = "-" + HexFormat.of().toHexDigits(hash);
        return topic.substring(0, Math.min(topic.length(), MAX_LENGTH - suffix.length())) + suffix;
    }

    static String schemaStem(String topic) {
        return Stream.of(topic.split("\\.", -1)).map(TopicNaming::avroName).collect(joining("."));
    }

    private static String avroName(String part) {
        String legal = NOT_AVRO.matcher(part).replaceAll("_");
        return legal.isEmpty() || Character.isDigit(legal.charAt(0)) ? "_" + legal : legal;
    }
}
