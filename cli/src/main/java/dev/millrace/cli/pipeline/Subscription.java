package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.Failure;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** The topics that a sink reads. */
public record Subscription(Pattern topics) {
    public static Subscription of(Definition sink) {
        String regex = sink.text("topics.regex");
        try {
            return new Subscription(Pattern.compile(
                    regex.isEmpty()
                            ? sink.list("topics").stream().map(Pattern::quote).collect(Collectors.joining("|"))
                            : regex));
        } catch (PatternSyntaxException e) {
            throw new Failure(sink + ": topics.regex is not a regular expression (" + e.getDescription() + ").", e);
        }
    }

    public boolean includes(String topic) {
        return topics.matcher(topic).matches();
    }

    /** Whether it could include a topic of this source, as named before any transform. */
    public boolean reaches(Definition source) {
        Matcher matcher = topics.matcher(source.text("topic.prefix") + ".");
        return matcher.matches() || matcher.hitEnd();
    }
}
