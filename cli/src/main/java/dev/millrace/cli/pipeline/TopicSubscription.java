package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** The topics that a sink reads. */
public record TopicSubscription(Pattern topics) {
    public static TopicSubscription of(ConnectorSpec sink) {
        String regex = sink.text("topics.regex");
        try {
            return new TopicSubscription(Pattern.compile(
                    regex.isEmpty()
                            ? sink.list("topics").stream().map(Pattern::quote).collect(Collectors.joining("|"))
                            : regex));
        } catch (PatternSyntaxException e) {
            throw new CommandException(
                    sink + ": topics.regex is not a regular expression (" + e.getDescription() + ").", e);
        }
    }

    public boolean includes(String topic) {
        return topics.matcher(topic).matches();
    }

    /** Whether the sink could read a topic of this source, as the topic is named before any transform. */
    public boolean reaches(ConnectorSpec source) {
        Matcher matcher = topics.matcher(source.text("topic.prefix") + ".");
        return matcher.matches() || matcher.hitEnd();
    }
}
