package dev.millrace.core;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a source reads in the metadata of a sink's committed offsets, to pace its passes. */
public final class SinkCommits {
    private static final Pattern ANSWERED = Pattern.compile("millrace/\\d+/\\[\\d+,(\\d{1,18}),");

    private SinkCommits() {}

    /**
     * The offset below which the index has taken or rejected every record. Unlike the committed offset, it passes a
     * rejected row. It is empty for the commits of other programs.
     */
    public static OptionalLong answered(String metadata) {
        Matcher start = ANSWERED.matcher(metadata);
        return start.lookingAt() ? OptionalLong.of(Long.parseLong(start.group(1))) : OptionalLong.empty();
    }
}
