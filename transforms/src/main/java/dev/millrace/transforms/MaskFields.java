package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.ConnectException;

/** Hides values behind a constant, or behind a keyed hash by which equal values can still be found. */
public final class MaskFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String REPLACEMENT = "replacement";
    private static final String HASH_KEY = "hash.key";
    private static final String DEFAULT_REPLACEMENT = "****";
    private static final String ALGORITHM = "HmacSHA256";

    @Override
    void define(TransformSettings settings) {
        settings.fields("The fields to mask, separated by commas.")
                .optional(REPLACEMENT, DEFAULT_REPLACEMENT, any -> {}, "The text that takes each value's place.")
                .secret(HASH_KEY, "With this secret, each value becomes its HMAC-SHA256 in hex instead.")
                .reportConflictsOn(HASH_KEY);
        HiddenFieldSettings.define(settings);
    }

    @Override
    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.from(config, TransformSettings.FIELDS);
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
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.value().getBytes(UTF_8), ALGORITHM));
            return input -> {
                Function<Object, String> text = FieldValues.textOf(input);
                return FieldConversion.of(input, ValueKind.KEYWORD.builder(), value -> {
                    byte[] hash = mac.doFinal(text.apply(value).getBytes(UTF_8));
                    return HexFormat.of().formatHex(hash);
                });
            };
        } catch (GeneralSecurityException e) {
            throw new ConnectException("This JVM refuses " + ALGORITHM + " with the given " + HASH_KEY + ".", e);
        }
    }
}
