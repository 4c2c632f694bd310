package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import java.util.function.Function;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Hides values behind a constant, or behind a keyed hash by which equal values can still be found. */
public final class MaskFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    static final String ALLOW_KEY = "allow.key";
    private static final String REPLACEMENT = "replacement";
    private static final String HASH_KEY = "hash.key";
    private static final String DEFAULT_REPLACEMENT = "****";

    @Override
    void define(TransformSettings settings) {
        settings.fields("The fields to mask, separated by commas.")
                .optional(REPLACEMENT, DEFAULT_REPLACEMENT, any -> {}, "The text that takes each value's place.")
                .secret(HASH_KEY, "With this secret, each value becomes its HMAC-SHA256 in hex instead.")
                .flag(ALLOW_KEY, "Whether to accept a field that is part of the key, where it stays readable.")
                .reportConflictsOn(HASH_KEY);
        HiddenFieldSettings.define(settings);
    }

    @Override
    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.from(config, TransformSettings.FIELDS, config.getBoolean(ALLOW_KEY));
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        Password key = config.getPassword(HASH_KEY);
        String replacement = config.text(REPLACEMENT);
        if (key != null && !replacement.equals(DEFAULT_REPLACEMENT)) {
            throw new IllegalArgumentException("Set either replacement or hash.key.");
        }
        FieldConversion.Planner planner = key != null
                ? hash(key)
                : input -> FieldConversion.of(input, ValueKind.KEYWORD.builder(), value -> replacement);
        TransformSettings.fields(config).forEach(field -> row.convert(field, planner.throughArrays()));
    }

    private static FieldConversion.Planner hash(Password key) {
        HashFunction hmac = Hashing.hmacSha256(key.value().getBytes(UTF_8));
        return input -> {
            Function<Object, String> text = FieldValues.textOf(input);
            FieldConversion.Step hash =
                    value -> hmac.hashString(text.apply(value), UTF_8).toString();
            return FieldConversion.of(input, ValueKind.KEYWORD.builder(), hash);
        };
    }
}
