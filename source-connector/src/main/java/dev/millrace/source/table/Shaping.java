package dev.millrace.source.table;

import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

public final class Shaping {
    public static void define(ConfigDef settings) {
        throw new UnsupportedOperationException();
    }

    public static Shaping from(AbstractConfig config, String topicPrefix) {
        throw new UnsupportedOperationException();
    }
}
