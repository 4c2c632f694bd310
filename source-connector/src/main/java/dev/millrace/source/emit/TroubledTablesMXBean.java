package dev.millrace.source.emit;

import java.util.Map;

/** The attributes by which every source shows the tables that it cannot read for now. */
public interface TroubledTablesMXBean {
    long getTroubledTableCount();

    /** For each table's name, the kind of trouble, its cause and its remedy. */
    Map<String, String> getTroubledTables();
}
