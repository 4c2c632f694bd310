package dev.millrace.sink;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Random text that is rich in what templates, JSON, URLs and index names treat specially. */
public final class Texts {
    private static final List<String> PIECES = List.of(
            "a", "B", "N", "7", ":", "\\", "\"", "\n", "\r", "\0", " ", "*", ",", "/", "..", "_", "-", "#", "?", "<",
            "${key}", "{", "}", "|", "%2F", "é", "İ", "語", "🙂", "\u2028");

    private Texts() {}

    public static String next(Random random, int mostPieces) {
        return random.ints(random.nextInt(mostPieces + 1), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
