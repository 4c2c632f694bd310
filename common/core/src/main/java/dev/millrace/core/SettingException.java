package dev.millrace.core;

import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A setting does not fit the others, its file or the server. Validation reports that on the setting, and a task stops. */
public final class SettingException extends ConnectException {
    private final String setting;
    private final String reason;

    public SettingException(String setting, String reason) {
        this(setting, reason, null);
    }

    public SettingException(String setting, String reason, @Nullable Throwable cause) {
        super(setting + ": " + reason, cause);
        this.setting = setting;
        this.reason = reason;
    }

    public String setting() {
        return setting;
    }

    public String reason() {
        return reason;
    }
}
