package dev.millrace.source;

import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.mysql.connection.ServerProblem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;

/** One report of a connector's malformed settings and of what the live server has against the others. */
public final class SourceValidation {
    private SourceValidation() {}

    public static Config of(
            ConfigDef definition,
            Map<String, String> given,
            Function<Map<String, String>, List<ServerProblem>> liveChecks) {
        Map<String, ConfigValue> values = definition.validateAll(given);
        Map<String, String> wellFormed = new HashMap<>(given);
        wellFormed.keySet().removeIf(name -> values.containsKey(name) && isFaulty(values.get(name)));
        wellFormed.putIfAbsent(EmitSettings.TOPIC_PREFIX, "unset");
        // A malformed setting counts as unset here, so that the server's problems come in the same report.
        if (values.values().stream().noneMatch(value -> isFaulty(value) && preventsLiveChecks(value.name()))) {
            for (ServerProblem problem : liveChecks.apply(wellFormed)) {
                values.computeIfAbsent(problem.setting(), ConfigValue::new).addErrorMessage(problem.message());
            }
        }
        return new Config(List.copyOf(values.values()));
    }

    private static boolean isFaulty(ConfigValue value) {
        return !value.errorMessages().isEmpty();
    }

    /** Without these, the checks would be of another server or of other tables than the user means. */
    private static boolean preventsLiveChecks(String setting) {
        return setting.matches("(database|table|tracking)\\..*|statement.*");
    }
}
