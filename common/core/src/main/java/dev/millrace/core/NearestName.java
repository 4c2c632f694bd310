package dev.millrace.core;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that someone probably meant. Letter case does not count. */
public final class NearestName {
    private static final int MAX_TYPO_EDITS = 2;
    private static final int LETTERS_PER_TYPO = 4;

    private NearestName() {}

    /** Returns the candidate whose name needs the fewest edits, and of several such the first. */
    public static <T> Optional<T> among(String typed, Collection<T> candidates, Function<T, String> name) {
        return candidates.stream().min(Comparator.comparingInt(one -> edits(typed, name.apply(one))));
    }

    public static int edits(String typed, String name) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    }

    /** Whether the names differ by a slip of the hand. Names such as phone1 and phone2 differ on purpose. */
    public static boolean isTypo(String typed, String name) {
        return edits(typed, name) <= Math.min(MAX_TYPO_EDITS, typed.length() / LETTERS_PER_TYPO)
                && !typed.replaceAll("\\d", "").equalsIgnoreCase(name.replaceAll("\\d", ""));
    }
}
