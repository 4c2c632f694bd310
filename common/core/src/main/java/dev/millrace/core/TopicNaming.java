package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;

/**
 * The names of topics. Tables may share one topic, which a sink knows by its name. It then treats each record as if it
 * had come through the table's own topic, so that sharing changes no index and no id.
 */
public final class TopicNaming {
    /** In a shared topic, this field of each key has the name of the table's own topic. It keeps the keys distinct. */
    public static final String KEY_FIELD = "__millrace_table";

    private static final String SHARED = "shared-tables";
    private static final Pattern ILLEGAL = Pattern.compile("[^\\w-]");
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

    /** Returns a MySQL table's topic. A table that has the shared topic's name always keeps its own. */
    public static String ofTable(Origin table, boolean isShared) {
        if (isShared && !table.table().equals(SHARED)) {
            return shared(table.name());
        }
        String name = table.db().isEmpty() ? table.table() : table.db() + '.' + table.table();
        return of(table.name(), name, legal(table.db()) + '.' + legal(table.table()), hash(table));
    }

    public static String shared(String prefix) {
        return prefix + '.' + SHARED;
    }

    public static boolean isShared(String topic) {
        return topic.endsWith(shared(""));
    }

    /** Returns the topic that a record would have if its table shared none. What a mirror has put before it stays. */
    public static String unshared(String topic, Origin origin) {
        String shared = shared(origin.name());
        if (!topic.endsWith(shared) || origin.table().equals(SHARED)) {
            return topic;
        }
        return topic.substring(0, topic.length() - shared.length()) + ofTable(origin, false);
    }

    /** Returns the fields of a key that are columns. */
    public static List<Field> keyColumns(Schema key) {
        List<Field> fields = key.fields();
        return key.field(KEY_FIELD) == null
                ? fields
                : fields.stream()
                        .filter(field -> !field.name().equals(KEY_FIELD))
                        .toList();
    }

    private static String legal(String name) {
        return ILLEGAL.matcher(name).replaceAll("_");
    }

    private static int hash(Origin table) {
        String quoted =
                '`' + table.db().replace("`", "``") + "`.`" + table.table().replace("`", "``") + '`';
        try {
            return (int) ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(quoted.getBytes(UTF_8)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }
}
