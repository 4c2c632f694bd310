package dev.millrace.sink.flow;

/** What an action needs of the version that the index holds. */
public record Version(Rule rule, long number) {
    public static final Version NONE = new Version(Rule.ANY, 0);

    public enum Rule {
        /** The last action to arrive wins. */
        ANY,
        /** It must be lower, so a replay changes nothing. */
        LOWER,
        /** It must be lower or the same. */
        NOT_HIGHER
    }

    public boolean beats(long held) {
        return switch (rule) {
            case ANY -> true;
            case LOWER -> held < number;
            case NOT_HIGHER -> held <= number;
        };
    }

    public boolean isOlderThan(long held) {
        return rule != Rule.ANY && number < held;
    }
}
