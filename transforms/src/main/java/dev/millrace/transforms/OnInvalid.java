package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;

/** What becomes of a value that cannot be converted. */
enum OnInvalid {
    FAIL,
    NULL;

    static final String SETTING = "on.invalid.value";

    static void define(TransformSettings settings) {
        settings.choice(SETTING, FAIL, "For a value that cannot be converted: `fail` the record, or write `null`.");
    }

    static OnInvalid of(ParsedSettings config) {
        return config.defines(SETTING) ? config.choice(SETTING, OnInvalid.class) : FAIL;
    }

    /** Returns if the value is to be null. */
    void meet(Object field, InvalidRowException problem) {
        if (this == FAIL) {
            throw new InvalidRowException("has a field " + field + " that " + problem.getMessage()
                    + ". Correct the row, or set " + SETTING + "=null");
        }
    }
}
