package dev.millrace.cli.migrate.logstash;

import dev.millrace.cli.migrate.model.ConfigNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file in which a jdbc input keeps {@code :sql_last_value}, as Ruby's YAML. */
final class LastRunFile {
    /** A BigDecimal has its precision in front. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++:)?(-?\\d{1,70}(?:\\.\\d{1,70})?(?:[eE][+-]?\\d{1,2})?)");

    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d++)? ?(Z|[+-]\\d\\d:?\\d\\d)?");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private LastRunFile() {}

    /**
     * A cursor at or before that value. A TIMESTAMP's is in UTC and a DATETIME's in {@code zone}, and the file does
     * not say which the column is, so this takes the earlier.
     */
    static String cursor(Path file, boolean isTime, ZoneId zone) {
        ConfigNode saved = YamlFile.read(file);
        Matcher value = (isTime ? TIME : NUMBER).matcher(saved.text().strip());
        try {
            if (!value.matches()) {
                throw new DateTimeException("no match");
            } else if (!isTime) {
                return new BigDecimal(value.group(1)).stripTrailingZeros().toPlainString();
            }
            OffsetDateTime time = LocalDateTime.parse(value.group(1) + "T" + value.group(2))
                    .atOffset(ZoneOffset.of(Objects.requireNonNullElse(value.group(3), "Z")));
            return SECONDS.format(Collections.min(List.of(
                    time.atZoneSameInstant(ZoneOffset.UTC).toLocalDateTime(),
                    time.atZoneSameInstant(zone).toLocalDateTime())));
        } catch (DateTimeException e) {
            throw saved.spot()
                    .failure("Expected " + (isTime ? "a time" : "a number")
                            + ". Perhaps another input wrote this file; then leave out --resume.");
        }
    }
}
