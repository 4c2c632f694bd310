package dev.millrace.source.emit;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change in a table's trouble, and keeps the list for a task's metrics. Any thread may use it. */
public class TroubledTables implements TroubledTablesMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(TroubledTables.class);

    private final Map<String, String> byTable = new ConcurrentHashMap<>();

    /** A null {@code trouble} says that the table has none any more. */
    public final void reportTrouble(String table, @Nullable TableTrouble trouble) {
        if (trouble == null) {
            if (byTable.remove(table) != null) {
                LOG.info("{} is no longer left out", table);
            }
        } else if (!trouble.toString().equals(byTable.put(table, trouble.toString()))) {
            LOG.warn("Leaving out {} for now, while the others go on. {}", table, trouble.message());
        }
    }

    @Override
    public final long getTroubledTableCount() {
        return byTable.size();
    }

    @Override
    public final Map<String, String> getTroubledTables() {
        return new TreeMap<>(byTable);
    }
}
