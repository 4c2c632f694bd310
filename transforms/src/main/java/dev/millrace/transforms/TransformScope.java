package dev.millrace.transforms;

import dev.millrace.core.BoundedCache;
import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SeqStamp;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.connector.ConnectRecord;

/** The tables that a transform is limited to. */
final class TransformScope {
    private static final String SETTING = "tables";

    private final PatternList patterns;
    private final BoundedCache<String, Boolean> answers = new BoundedCache<>(16_384);

    TransformScope(String list) {
        patterns = PatternList.of(list);
        for (Pattern pattern : patterns.each()) {
            if (!pattern.pattern().contains(".")) {
                throw new IllegalArgumentException(
                        "'" + pattern + "' can never match db.table. For any database write .*\\." + pattern);
            }
        }
    }

    static void define(TransformSettings settings) {
        String meaning = "Regular expressions over `db.table`, separated by commas. Empty means every table.";
        settings.optional(SETTING, "", TransformScope::new, meaning);
    }

    static TransformScope of(ParsedSettings config) {
        return config.parse(SETTING, TransformScope::new);
    }

    /** Whether the setting spells out exactly one table. */
    boolean isOneTable() {
        return patterns.each().size() == 1 && patterns.each().get(0).pattern().matches("[\\w-]+\\\\?\\.[\\w-]+");
    }

    boolean includes(String table) {
        return patterns.isEmpty() || patterns.matches(table);
    }

    boolean includes(ConnectRecord<?> record) {
        return patterns.isEmpty() || answers.get(nameOf(record), patterns::matches);
    }

    /** Returns {@code db.table}, from the source block, or else the headers, or else the end of the topic. */
    static String nameOf(ConnectRecord<?> record) {
        Object source = Envelope.is(record.value()) ? Envelope.field(record.value(), Envelope.SOURCE) : null;
        if (Envelope.field(source, "db") instanceof String db
                && Envelope.field(source, "table") instanceof String table) {
            return db + "." + table;
        }
        SeqStamp stamp = SeqStamp.of(record);
        if (stamp != null) {
            return stamp.origin().db() + "." + stamp.origin().table();
        }
        String topic = Objects.requireNonNullElse(record.topic(), "");
        return topic.substring(topic.lastIndexOf('.', topic.lastIndexOf('.') - 1) + 1);
    }
}
