package dev.millrace.source;

import dev.millrace.core.ParsedSettings;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.mysql.connection.ServerProblem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;

/** Reports a connector's malformed settings together with the problems that the live server shows for the others. */
public final class SourceValidation {
    private SourceValidation() {}

    public static Config of(
            ConfigDef definition,
            Map<String, String> given,
            Function<Map<String, String>, List<ServerProblem>> liveChecks) {
        ParsedSettings settings = new ParsedSettings(definition, given);
        List<String> malformed =
                settings.faulty().stream().map(ConfigValue::name).toList();
        if (malformed.stream().noneMatch(SourceValidation::preventsLiveChecks)) {
            // A malformed setting counts as unset here, so that the server's problems come in the same report.
            Map<String, String> wellFormed = new HashMap<>(given);
            malformed.forEach(wellFormed::remove);
            wellFormed.putIfAbsent(EmitSettings.TOPIC_PREFIX, "unset");
            liveChecks.apply(wellFormed).forEach(problem -> settings.add(problem.setting(), problem.message()));
        }
        return settings.toConfig();
    }

    /** If one of these settings were ignored, the checks would be of another server or other tables than meant. */
    private static boolean preventsLiveChecks(String setting) {
        return setting.matches("(database|table|tracking)\\..*|statement.*");
    }
}
