package dev.millrace.cli;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows a page of the manual as a reader would, with the unzipped command. It saves each block that stands under a
 * file's name, runs the {@code sql} and {@code sh} blocks, and compares the last output with a {@code json} or
 * {@code text} block. Only the servers' addresses are replaced.
 */
final class PagePlayer implements AutoCloseable {
    private static final Pattern BLOCK = Pattern.compile("(?ms)(?:^`([\\w/.-]+)`:\\n\\n)?^```(\\w+)\\n(.*?)^```$");
    private static final Pattern CURL = Pattern.compile("(?s)curl '?localhost:9200([^' ]+)'?(?: .* -d '(.*)')?");

    private final Database database = SharedStack.get().database();
    private final Search search;
    private final Path home;
    private final Map<String, String> environment = new HashMap<>();
    private @Nullable Running pipeline;
    private String output = "";
    private int comparisons;

    PagePlayer(Search search, Path home) throws IOException {
        this.search = search;
        this.home = home;
        environment.put("PATH", Unzipped.into(home).resolve("bin") + ":" + System.getenv("PATH"));
        environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx512m -Duser.home=" + home);
    }

    /** Returns how many outputs it has compared. */
    int play(String page) throws IOException {
        BLOCK.matcher(Files.readString(Project.root().resolve(page))).results().forEach(this::play);
        return comparisons;
    }

    @Override
    public void close() {
        if (pipeline != null) {
            pipeline.close();
        }
    }

    private void play(MatchResult block) {
        String text = block.group(3);
        if (block.group(1) != null) {
            Path file = home.resolve(block.group(1));
            attempt("save " + file, () -> {
                Files.createDirectories(file.getParent());
                return Files.writeString(file, withAddresses(text));
            });
            return;
        }
        switch (block.group(2)) {
            case "sql" -> database.run(text);
            case "sh" -> List.of(text.strip().split("\n(?! )")).forEach(this::run);
            case "json" -> {
                assertThat(Json.parse(output)).isEqualTo(Json.parse(text));
                comparisons++;
            }
            case "text" -> {
                assertThat(comparable(output)).contains(comparable(withAddresses(text)));
                comparisons++;
            }
            default -> {} // The other blocks need Docker or a checkout.
        }
    }

    private void run(String command) {
        Matcher curl = CURL.matcher(command);
        if (curl.matches()) {
            String body = curl.group(2) == null ? "" : curl.group(2);
            output = search.request("POST", curl.group(1), body).toString();
        } else if (command.startsWith("export ")) {
            String[] variable = command.split("[ =]", 3);
            environment.put(variable[1], variable[2]);
        } else if (command.equals("millrace run")) {
            pipeline = start("exec millrace run --port=0").awaitOutput("Ctrl-C stops.");
            output = pipeline.output();
        } else {
            try (Running running = start(withAddresses(command))) {
                assertThat(running.awaitExit())
                        .as("%s%n%s", command, running.output())
                        .isZero();
                output = running.output();
            }
        }
    }

    private Running start(String command) {
        return new Running(List.of("sh", "-c", command), home, environment);
    }

    private String withAddresses(String text) {
        return text.replace("http://localhost:9200", search.url()).replace("3306", Integer.toString(database.port()));
    }

    /** Times and sizes differ from run to run, and the lines' breaks with the terminal. */
    private static String comparable(String text) {
        return text.replaceAll("[\\d.,]+ (s|bytes|KB)\\b", "some $1")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
