package dev.millrace.chaos;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Rows that no script ever deletes. Their ids are negative, so the random SQL does not reach them by chance. A few are
 * updated, and the others only ever meet passes and sweeps.
 */
final class LastingRows {
    static final int COUNT = 120;
    static final int UPDATED = 20;
    static final List<String> IDS = IntStream.rangeClosed(1, COUNT)
            .mapToObj(number -> String.valueOf(-number))
            .toList();

    private LastingRows() {}

    /** {@code values} are those of the columns after the id. */
    static String insert(String table, String values) {
        return IDS.stream()
                .map(id -> "(" + id + ", " + values + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ";"));
    }

    static int idToUpdate(Random random) {
        return -1 - random.nextInt(UPDATED);
    }
}
