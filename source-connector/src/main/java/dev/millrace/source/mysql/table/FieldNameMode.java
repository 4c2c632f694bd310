package dev.millrace.source.mysql.table;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Ways to make a name legal for Avro. */
enum FieldNameMode {
    NONE,
    AVRO,
    AVRO_UNICODE;

    private static final Pattern ILLEGAL = Pattern.compile("\\W");
    private static final Pattern ILLEGAL_OR_UNDERSCORE = Pattern.compile("[\\W_]");

    String adjust(String name) {
        String legal =
                switch (this) {
                    case NONE -> name;
                    case AVRO -> ILLEGAL.matcher(name).replaceAll("_");
                    case AVRO_UNICODE ->
                        ILLEGAL_OR_UNDERSCORE
                                .matcher(name)
                                .replaceAll(illegal -> "_u"
                                        + HexFormat.of()
                                                .toHexDigits(illegal.group().charAt(0)));
                };
        return this != NONE && (legal.isEmpty() || Character.isDigit(legal.charAt(0))) ? "_" + legal : legal;
    }
}
