package dev.millrace.transforms;

import dev.millrace.core.Json;
import dev.millrace.core.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;

/** Spells out the transforms in a connector's settings, so that a change to those of one table can be noticed. */
public final class TransformChainText {
    private static final String TOPIC_PREDICATE = "org.apache.kafka.connect.transforms.predicates.TopicNameMatches";

    private final List<Stage> stages = new ArrayList<>();

    /** {@code topics} tells the topics that its predicate lets through. */
    private record Stage(TransformScope scope, Predicate<String> topics, String text) {}

    public TransformChainText(Map<String, ?> connector) {
        boolean hasOwnTopic = true;
        for (String alias : Objects.toString(connector.get("transforms"), "").split(",", -1)) {
            if (alias.isBlank()) {
                continue;
            }
            Map<String, String> settings = settingsOf(connector, "transforms." + alias.strip() + '.');
            Map<String, String> predicate = settingsOf(connector, "predicates." + settings.remove("predicate") + '.');
            boolean isOurs =
                    settings.getOrDefault("type", "").startsWith(getClass().getPackageName() + '.');
            settings.remove(HiddenFieldSettings.ALLOW_MISSING);
            try {
                TransformScope scope =
                        new TransformScope(isOurs ? Objects.toString(settings.remove("tables"), "") : "");
                Predicate<String> topics = topic -> true;
                if (hasOwnTopic && TOPIC_PREDICATE.equals(predicate.get("type"))) {
                    topics = Pattern.compile(predicate.getOrDefault("pattern", ""))
                            .asMatchPredicate();
                    topics = Boolean.parseBoolean(settings.remove("negate")) ? topics.negate() : topics;
                    predicate.clear();
                }
                stages.add(new Stage(
                        scope,
                        topics,
                        Json.MAPPER.valueToTree(List.of(settings, predicate)).toString()));
            } catch (IllegalArgumentException e) {
                // The transform has a malformed setting, which Connect reports itself.
            }
            hasOwnTopic &= isOurs;
        }
    }

    /**
     * Returns the settings of the transforms that may touch a table's records, or "" if none does. The text goes into a
     * stored fingerprint, so it must not change from one release to the next. It may hold secrets.
     */
    public String of(Origin origin, String topic) {
        String table = origin.db() + '.' + origin.table();
        return stages.stream()
                .filter(stage -> stage.scope.includes(table) && stage.topics.test(topic))
                .map(Stage::text)
                .collect(Collectors.joining());
    }

    private static Map<String, String> settingsOf(Map<String, ?> connector, String prefix) {
        Map<String, String> settings = new TreeMap<>();
        Utils.entriesWithPrefix(connector, prefix)
                .forEach((name, value) ->
                        settings.put(name, Objects.toString(value, "").strip()));
        return settings;
    }
}
