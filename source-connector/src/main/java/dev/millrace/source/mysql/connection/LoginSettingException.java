package dev.millrace.source.mysql.connection;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A failure to connect that one setting explains. It is never retried. */
final class LoginSettingException extends SQLException {
    private static final long serialVersionUID = 1L;

    private final String setting;

    LoginSettingException(String setting, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.setting = setting;
    }

    String setting() {
        return setting;
    }
}
