package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a text file that a person wrote. */
public final class TextFile {
    private static final int MAX_BYTES = 1 << 20;

    private TextFile() {}

    /**
     * Returns the text without a byte order mark, and with each line ended by a line feed alone. A byte that is not
     * UTF-8 becomes U+FFFD, so that a caller can let it pass in a comment.
     */
    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CommandException(file + " is larger than 1 MB, the most that is read.");
            }
            String text = new String(bytes, UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new CommandException(file + " is not text in UTF-8. Save it in UTF-8.");
            }
            return text.replaceFirst("^\uFEFF", "").replaceAll("\r+\n?", "\n");
        } catch (IOException e) {
            throw new CommandException("Cannot read " + file + ": " + CommandException.describe(e), e);
        }
    }
}
