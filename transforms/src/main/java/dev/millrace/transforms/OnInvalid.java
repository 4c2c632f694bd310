package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.value.InvalidRowException;

/** What becomes of a value that cannot be converted. */
enum OnInvalid {
    FAIL,
    NULL;

    private static final String SETTING = "on.invalid.value";

    static void define(TransformSettings settings) {
        settings.choice(SETTING, FAIL, "For a value that cannot be converted: `fail` the record, or write `null`.");
    }

    static OnInvalid of(ParsedSettings config) {
        return config.defines(SETTING) ? config.choice(SETTING, OnInvalid.class) : FAIL;
    }

    /** Throws, unless the value is to become null. */
    void handle(FieldPath field, InvalidRowException problem) {
        if (this == FAIL) {
            throw new InvalidRowException("has a field " + field + " that " + problem.getMessage()
                    + ". Correct the row, or set " + SETTING + "=null");
        }
    }
}
