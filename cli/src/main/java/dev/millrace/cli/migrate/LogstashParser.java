package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.PipelineSyntax.Branch;
import dev.millrace.cli.migrate.PipelineSyntax.Comparison;
import dev.millrace.cli.migrate.PipelineSyntax.Constant;
import dev.millrace.cli.migrate.PipelineSyntax.Field;
import dev.millrace.cli.migrate.PipelineSyntax.Junction;
import dev.millrace.cli.migrate.PipelineSyntax.Negation;
import dev.millrace.cli.migrate.PipelineSyntax.Operand;
import dev.millrace.cli.migrate.PipelineSyntax.Plugin;
import dev.millrace.cli.migrate.PipelineSyntax.Statement;
import dev.millrace.cli.migrate.PipelineSyntax.Test;
import dev.millrace.cli.migrate.PipelineSyntax.Truth;
import dev.millrace.transforms.compat.FieldReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Logstash's configuration language. {@code escapes} is its {@code config.support_escapes}. */
record LogstashParser(LogstashScanner in, EnvironmentVariables variables, boolean escapes) {
    private static final Pattern SECTION = Pattern.compile("(input|filter|output)\\b");
    private static final Pattern NAME = Pattern.compile("[\\w-]++");
    private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d*+)?");
    private static final Pattern IF = Pattern.compile("if(?![\\w-])");
    private static final Pattern ELSE = Pattern.compile("else(?![\\w-])");
    private static final Pattern OR = Pattern.compile("x?or\\b");
    private static final Pattern AND = Pattern.compile("n?and\\b");
    private static final Pattern OPERATOR = Pattern.compile("==|!=|<=|>=|<|>|=~|!~|in\\b|not\\s++in\\b");
    /** As in Logstash, a list of one item such as ["a"] reads as a field too. */
    private static final Pattern FIELD = Pattern.compile("(?:\\[[^\\[\\],]++])++");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"'\\\\nrt0])");

    void addTo(PipelineSyntax pipeline) {
        while (!in.atEnd()) {
            List<Statement> section =
                    switch (in.take(SECTION).orElseThrow(() -> in.expected("input, filter or output"))) {
                        case "input" -> pipeline.inputs();
                        case "filter" -> pipeline.filters();
                        default -> pipeline.outputs();
                    };
            section.addAll(block());
        }
    }

    private List<Statement> block() {
        in.require("{");
        List<Statement> statements = new ArrayList<>();
        while (!in.skip("}")) {
            statements.add(in.nested(() -> in.sees(IF) ? branch() : plugin()));
        }
        return statements;
    }

    private Statement branch() {
        FilePosition position = in.position();
        in.take(IF);
        Test test = condition();
        List<Statement> then = block();
        if (in.take(ELSE).isEmpty()) {
            return new Branch(position, test, then, List.of());
        }
        return new Branch(position, test, then, in.sees(IF) ? List.of(in.nested(this::branch)) : block());
    }

    private Statement plugin() {
        FilePosition position = in.position();
        String name = name("a plugin or }");
        return new Plugin(variables.report().open(name, new ConfigNode.Table(position, settings()), variables));
    }

    /** A setting that is given again adds to its hash or list. */
    private Map<String, ConfigNode> settings() {
        in.require("{");
        Map<String, ConfigNode> settings = new LinkedHashMap<>();
        while (!in.skip("}")) {
            String name = name("a setting or }");
            in.require("=>");
            settings.merge(name, value(), LogstashParser::joined);
        }
        return settings;
    }

    /** Adds to the earlier value in place, so that many repetitions take linear time. */
    private static ConfigNode joined(ConfigNode earlier, ConfigNode later) {
        if (earlier instanceof ConfigNode.Table && later instanceof ConfigNode.Table) {
            later.table().forEach((name, value) -> earlier.table().merge(name, value, LogstashParser::joined));
            return earlier;
        } else if (earlier instanceof ConfigNode.Scalar a
                && later instanceof ConfigNode.Scalar b
                && a.value().equals(b.value())) {
            return earlier;
        }
        ConfigNode list = earlier instanceof ConfigNode.Sequence
                ? earlier
                : new ConfigNode.Sequence(earlier.position(), new ArrayList<>(List.of(earlier)));
        list.list().addAll(later.list());
        return list;
    }

    private String name(String expected) {
        return seesString() ? string() : in.take(NAME).orElseThrow(() -> in.expected(expected));
    }

    private ConfigNode value() {
        FilePosition position = in.position();
        if (seesString()) {
            return new ConfigNode.Scalar(position, string(), false);
        } else if (in.sees("[")) {
            return in.nested(this::array);
        } else if (in.sees("{")) {
            return in.nested(this::hash);
        }
        Optional<String> number = in.take(NUMBER);
        if (number.isPresent()) {
            return new ConfigNode.Scalar(position, number.get(), true);
        }
        var word = new ConfigNode.Scalar(position, in.take(NAME).orElseThrow(() -> in.expected("a value")), false);
        // A word before a brace is a codec with settings of its own.
        return in.sees("{") ? new ConfigNode.Table(position, in.nested(this::settings)) : word;
    }

    private ConfigNode array() {
        ConfigNode array = new ConfigNode.Sequence(in.position(), new ArrayList<>());
        in.require("[");
        if (!in.sees("]")) {
            do {
                array.list().add(value());
            } while (in.skip(","));
        }
        if (!in.skip("]")) {
            throw in.expected(", or ]");
        }
        return array;
    }

    private ConfigNode hash() {
        ConfigNode hash = new ConfigNode.Table(in.position(), new LinkedHashMap<>());
        in.require("{");
        while (!in.skip("}")) {
            FilePosition position = in.position();
            String name = name("a name or }");
            in.require("=>");
            if (hash.table().put(name, value()) != null) {
                throw position.failure("This name is in the hash twice. Keep one.");
            }
        }
        return hash;
    }

    private boolean seesString() {
        return in.sees("\"") || in.sees("'");
    }

    private String string() {
        String text = in.quoted();
        return !escapes
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(escape -> Matcher.quoteReplacement(("\\" + escape.group(1)).translateEscapes()));
    }

    private Test condition() {
        return chain(conjunction(), OR, this::conjunction);
    }

    private Test conjunction() {
        return chain(expression(), AND, this::expression);
    }

    /** Joins operands from the left, for as long as one of the operators follows. */
    private Test chain(Test left, Pattern operators, Supplier<Test> operand) {
        return in.take(operators)
                .map(operator ->
                        in.nested(() -> chain(new Junction(operator, left, operand.get()), operators, operand)))
                .orElse(left);
    }

    private Test expression() {
        if (in.skip("!")) {
            return new Negation(in.nested(this::expression));
        } else if (in.skip("(")) {
            Test inner = in.nested(this::condition);
            in.require(")");
            return inner;
        }
        Operand left = operand();
        String operator = in.take(OPERATOR).orElse("").replaceAll("\\s+", " ");
        return switch (operator) {
            case "" -> new Truth(left);
            case "!=" -> new Negation(new Comparison("==", left, operand()));
            case "!~" -> new Negation(new Comparison("=~", left, operand()));
            case "not in" -> new Negation(new Comparison("in", left, operand()));
            default -> new Comparison(operator, left, operand());
        };
    }

    private Operand operand() {
        FilePosition position = in.position();
        Optional<String> field = in.take(FIELD);
        if (field.isPresent()) {
            return new Field(FieldReference.parse(field.get()));
        } else if (in.sees("/")) {
            return new Constant(new ConfigNode.Scalar(position, in.quoted(), false));
        } else if (seesString() || in.sees("[") || in.sees(NUMBER)) {
            return new Constant(value());
        }
        throw in.expected("a field such as [name], a string, a number or a list");
    }
}
