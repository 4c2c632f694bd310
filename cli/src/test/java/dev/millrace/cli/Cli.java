package dev.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One finished run of the command, in this JVM. */
public record Cli(int status, String out, String err) {
    public static Cli run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Millrace.execute(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    /** Fails, with all that was printed, on any other status. */
    public Cli expect(int wanted) {
        if (status != wanted) {
            throw new AssertionError("Expected the status " + wanted + " of " + this);
        }
        return this;
    }

    public JsonNode json() {
        return Json.parse(out);
    }
}
