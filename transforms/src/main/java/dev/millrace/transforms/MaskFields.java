package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.ConnectException;

/** Hides values behind a constant, or behind a keyed hash that still finds equal ones. */
public final class MaskFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String REPLACEMENT = "replacement";
    private static final String HASH_KEY = "hash.key";
    private static final String DEFAULT_REPLACEMENT = "****";
    private static final String ALGORITHM = "HmacSHA256";

    @Override
    void define(TransformSettings settings) {
        settings.fields("The fields to mask, separated by commas.")
                .text(REPLACEMENT, DEFAULT_REPLACEMENT, any -> {}, "The text that takes each value's place.")
                .secret(HASH_KEY, "With this secret, each value becomes its HMAC-SHA256 in hex instead.")
                .together(HASH_KEY, values -> {
                    if (values.get(HASH_KEY) != null && !DEFAULT_REPLACEMENT.equals(values.get(REPLACEMENT))) {
                        throw new IllegalArgumentException("Set either replacement or hash.key.");
                    }
                });
        HiddenFieldSettings.define(settings);
    }

    @Override
    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.from(config, TransformSettings.FIELDS);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        Password key = config.getPassword(HASH_KEY);
        FieldConversion.Planner planner = key == null ? constant(config.getString(REPLACEMENT)) : hash(key);
        TransformSettings.fields(config).forEach(field -> row.convert(field, planner.throughArrays()));
    }

    private static FieldConversion.Planner constant(String replacement) {
        return input -> FieldConversion.of(input, ValueKind.KEYWORD.builder(), (value, onInvalid) -> replacement);
    }

    private static FieldConversion.Planner hash(Password key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.value().getBytes(UTF_8), ALGORITHM));
            return input -> {
                Function<Object, String> text = FieldValues.textOf(input);
                return FieldConversion.of(
                        input,
                        ValueKind.KEYWORD.builder(),
                        (value, onInvalid) -> HexFormat.of()
                                .formatHex(mac.doFinal(text.apply(value).getBytes(UTF_8))));
            };
        } catch (GeneralSecurityException e) {
            throw new ConnectException("This JVM refuses " + ALGORITHM + " with the given " + HASH_KEY + ".", e);
        }
    }
}
