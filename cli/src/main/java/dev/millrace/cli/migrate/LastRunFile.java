package dev.millrace.cli.migrate;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file in which a jdbc input keeps {@code :sql_last_value}, as Ruby's YAML. */
final class LastRunFile {
    /** Ruby writes a BigDecimal with its precision in front. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++:)?(-?\\d{1,70}(?:\\.\\d{1,70})?(?:[eE][+-]?\\d{1,2})?)");

    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d++)? ?(Z|[+-]\\d\\d:?\\d\\d)?");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private LastRunFile() {}

    /**
     * Returns a cursor at or before the saved value. The cursor of a TIMESTAMP is in UTC and that of a DATETIME in
     * {@code zone}. The file does not say which type the column has, so the earlier of the two is taken.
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
            ZoneOffset offset = ZoneOffset.of(Objects.requireNonNullElse(value.group(3), "Z"));
            Instant time =
                    LocalDateTime.parse(value.group(1) + "T" + value.group(2)).toInstant(offset);
            LocalDateTime inUtc = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            LocalDateTime inZone = LocalDateTime.ofInstant(time, zone);
            return SECONDS.format(inUtc.isBefore(inZone) ? inUtc : inZone);
        } catch (DateTimeException e) {
            throw saved.failure("Expected " + (isTime ? "a time" : "a number")
                    + ". Perhaps another input wrote this file; then leave out --resume.");
        }
    }
}
