package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/** Fills in placeholders for secrets as a worker does, from this machine's files and environment. */
public final class SecretPlaceholders {
    /** The providers, under the names that they have in Kafka's manual. */
    public static final Map<String, ConfigProvider> PROVIDERS = Map.of(
            "file", configured(new FileConfigProvider()),
            "directory", configured(new DirectoryConfigProvider()),
            "env", configured(new EnvVarConfigProvider()));

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w-]+):[^}]*}");

    private SecretPlaceholders() {}

    static boolean occurIn(String value) {
        return PLACEHOLDER.matcher(value).find();
    }

    /** {@code where} names the setting in an error. */
    static String resolve(String where, String value) {
        return PLACEHOLDER
                .matcher(value)
                .replaceAll(found -> Matcher.quoteReplacement(value(where, found.group(), found.group(1))));
    }

    private static String value(String where, String placeholder, String provider) {
        if (!PROVIDERS.containsKey(provider)) {
            throw new CommandException(
                    where + " needs the provider '" + provider + "', which this command lacks. Give it"
                            + " connector files that use ${file:PATH:KEY} or ${env:NAME}.");
        }
        String remedy = provider.equals("env")
                ? "Set that variable for this command."
                : "Make that file readable here, with that entry.";
        String fault = where + " is " + placeholder + ", which has no value on this machine. " + remedy;
        try {
            String value = new ConfigTransformer(PROVIDERS)
                    .transform(Map.of(where, placeholder))
                    .data()
                    .getOrDefault(where, placeholder);
            if (value.equals(placeholder)) {
                throw new CommandException(fault);
            }
            return value;
        } catch (ConfigException e) {
            throw new CommandException(fault, e);
        }
    }

    private static ConfigProvider configured(ConfigProvider provider) {
        provider.configure(Map.of());
        return provider;
    }
}
