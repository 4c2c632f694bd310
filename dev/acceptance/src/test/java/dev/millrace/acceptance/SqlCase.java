package dev.millrace.acceptance;

import dev.millrace.testbed.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A case: SQL, with directives on comment lines between. */
record SqlCase(String name, List<Step> steps) {
    /** A directive and its argument. A stretch of plain lines is the directive {@code sql}. */
    record Step(int line, String directive, String argument) {}

    private static final Pattern DIRECTIVE = Pattern.compile("\\s*--\\s*@(\\S+)(.*)");

    static SqlCase parse(String name, String text) {
        List<Step> steps = new ArrayList<>();
        List<String> sql = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            Matcher directive = DIRECTIVE.matcher(line);
            if (directive.matches()) {
                addSql(steps, sql, number);
                steps.add(
                        new Step(number, directive.group(1), directive.group(2).strip()));
            } else {
                sql.add(line);
            }
        }
        addSql(steps, sql, number + 1);
        return new SqlCase(name, steps);
    }

    boolean runsOn(Database.Kind kind) {
        return steps.stream()
                .filter(step -> step.directive().equals("needs"))
                .allMatch(step -> kind.toString().matches(step.argument()));
    }

    boolean kills(String server) {
        return steps.stream()
                .anyMatch(step ->
                        step.directive().equals("kill") && step.argument().startsWith(server));
    }

    private static void addSql(List<Step> steps, List<String> lines, int nextLine) {
        if (!lines.isEmpty()) {
            steps.add(new Step(nextLine - lines.size(), "sql", String.join("\n", lines)));
            lines.clear();
        }
    }
}
