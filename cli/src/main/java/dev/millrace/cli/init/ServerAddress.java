package dev.millrace.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.console.CommandException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * An address as people write it: {@code scheme://user:password@host:port/path}, of which only the host is needed. A part that is
 * missing is empty.
 */
record ServerAddress(String scheme, String user, String password, String host, String port, String path) {
    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern FORM = Pattern.compile("(?si)(?:(?:jdbc:)?(?<scheme>mysql|mariadb|https?)://)?+"
            + "(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?"
            + "(?<host>\\[[\\w:.%]+]|[\\p{L}\\p{N}._-]+)(?::(?<port>\\d{1,5}))?(?:/(?<path>[^?#]*?)/?)?");

    /** {@code schemes} is a pattern. The error shows the example and not the text, which may hold a password. */
    static ServerAddress parse(String text, String schemes, String example) {
        Matcher parts = FORM.matcher(text.strip());
        UnaryOperator<String> part = name -> Objects.requireNonNullElse(parts.group(name), "");
        if (!parts.matches() || !part.apply("scheme").matches("(?i)|" + schemes)) {
            throw new CommandException("That is no address of the form " + example + ", without options.");
        }
        if (NumberUtils.toInt(part.apply("port")) > HIGHEST_PORT) {
            throw new CommandException("Give a port of at most " + HIGHEST_PORT + ".");
        }
        return new ServerAddress(
                part.apply("scheme").toLowerCase(Locale.ROOT),
                decoded(part.apply("user")),
                decoded(part.apply("password")),
                part.apply("host"),
                part.apply("port"),
                part.apply("path"));
    }

    /** A percent sign that begins no escape stands for itself. */
    static String decoded(String part) {
        return URLDecoder.decode(part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    @Override
    public String toString() {
        return (scheme.isEmpty() ? "" : scheme + "://")
                + host
                + (port.isEmpty() ? "" : ":" + port)
                + (path.isEmpty() ? "" : "/" + path);
    }
}
