package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.PipelineSyntax.Comparison;
import dev.millrace.cli.migrate.PipelineSyntax.Constant;
import dev.millrace.cli.migrate.PipelineSyntax.Field;
import dev.millrace.cli.migrate.PipelineSyntax.Junction;
import dev.millrace.cli.migrate.PipelineSyntax.Negation;
import dev.millrace.cli.migrate.PipelineSyntax.Operand;
import dev.millrace.cli.migrate.PipelineSyntax.Test;
import dev.millrace.cli.migrate.PipelineSyntax.Truth;
import dev.millrace.transforms.compat.FieldReference;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a Logstash condition into CEL. Where the facts decide it, the result is {@link #TRUE} or {@link #FALSE}. */
record CelTranslator(EventFacts facts, EnvironmentVariables variables) {
    static final String TRUE = "true";
    static final String FALSE = "false";

    /**
     * An operand in CEL.
     *
     * @param exists the condition that the event has the operand, if only as null
     * @param constant the text, number or list that all events have, or null if they differ
     */
    private record Term(
            String exists, String value, @Nullable Object constant) {
        String present() {
            return constant == null ? and(exists, value + " != null") : TRUE;
        }
    }

    static String and(String left, String right) {
        if (left.equals(FALSE) || right.equals(TRUE)) {
            return left;
        }
        return right.equals(FALSE) || left.equals(TRUE) ? right : left + " && " + right;
    }

    static String or(String left, String right) {
        if (left.equals(TRUE) || right.equals(FALSE)) {
            return left;
        }
        return right.equals(TRUE) || left.equals(FALSE) ? right : "(" + left + " || " + right + ")";
    }

    static String not(String condition) {
        return switch (condition) {
            case TRUE -> FALSE;
            case FALSE -> TRUE;
            default -> "!(" + condition + ")";
        };
    }

    String of(Test test) {
        if (test instanceof Junction junction) {
            String left = of(junction.left());
            String right = of(junction.right());
            return switch (junction.operator()) {
                case "and" -> and(left, right);
                case "or" -> or(left, right);
                case "nand" -> not(and(left, right));
                default -> xor(left, right);
            };
        } else if (test instanceof Negation negation) {
            return not(of(negation.test()));
        } else if (test instanceof Comparison comparison) {
            return ofComparison(comparison);
        }
        Term term = term(((Truth) test).operand());
        return term.constant != null ? TRUE : and(term.present(), term.value + " != false");
    }

    private String ofComparison(Comparison comparison) {
        String operator = comparison.operator();
        Term left = term(comparison.left());
        Term right = term(comparison.right());
        if (operator.equals("in") && left.constant instanceof String item && comparison.right() instanceof Field list) {
            FieldFact.Items items = facts.get(list.reference()).items();
            if (items != null && items.sure().contains(item) == items.possible().contains(item)) {
                return String.valueOf(items.sure().contains(item));
            }
        }
        boolean nullIsHarmless = operator.equals("==") && right.constant != null;
        String present = nullIsHarmless ? left.exists : and(left.present(), right.present());
        return present.equals(FALSE) ? FALSE : and(present, compare(operator, left, right));
    }

    private static String xor(String left, String right) {
        if (left.equals(TRUE) || left.equals(FALSE)) {
            return left.equals(TRUE) ? not(right) : right;
        }
        return "((" + left + ") != (" + right + "))";
    }

    private static String compare(String operator, Term left, Term right) {
        boolean decided = left.constant != null && right.constant != null;
        return switch (operator) {
            case "==" -> decided ? String.valueOf(left.value.equals(right.value)) : left.value + " == " + right.value;
            case "in" -> contains(right, left);
            case "=~" -> matches(left, right);
            default -> "dyn(%s) %s %s".formatted(left.value, operator, right.value);
        };
    }

    private static String contains(Term whole, Term part) {
        if (whole.constant instanceof List<?> items) {
            return part.constant != null
                    ? String.valueOf(items.contains(part.constant))
                    : part.value + " in " + whole.value;
        } else if (whole.constant instanceof String text && part.constant instanceof String piece) {
            return String.valueOf(text.contains(piece));
        }
        return "(type(%1$s) == list ? %2$s in dyn(%1$s) : type(%1$s) == string && dyn(%1$s).contains(string(%2$s)))"
                .formatted(whole.value, part.value);
    }

    /** Matches in multi-line mode, since in Ruby ^ and $ match at each line. */
    private static String matches(Term text, Term regex) {
        if (!(regex.constant instanceof String pattern)) {
            throw new NotImportableException("Only a constant pattern can follow =~.");
        } else if (text.constant instanceof String constant) {
            return String.valueOf(Pattern.compile(pattern, Pattern.MULTILINE)
                    .matcher(constant)
                    .find());
        }
        try {
            com.google.re2j.Pattern.compile(pattern);
        } catch (com.google.re2j.PatternSyntaxException e) {
            throw new NotImportableException(
                    "A condition's pattern must suit RE2, which has no look-around and no back references.");
        }
        return "type(%1$s) == string && dyn(%1$s).matches(%2$s)".formatted(text.value, literal("(?m)" + pattern));
    }

    private Term term(Operand operand) {
        if (operand instanceof Constant constant) {
            return known(valueOf(variables.apply(constant.value())));
        }
        FieldReference field = ((Field) operand).reference();
        if (field.name().matches("(?s)\\s*[\"'].*")) {
            throw new NotImportableException(
                    "Logstash takes a list of one item for a field's name, so this never held. Write == instead.");
        }
        FieldFact fact = facts.get(field);
        if (fact.isAbsent()) {
            return new Term(FALSE, "null", null);
        } else if (fact.constant() != null) {
            return known(fact.constant());
        }
        String exists = TRUE;
        String value = "row";
        for (String name : field.names()) {
            boolean isItem = !value.equals("row") && name.matches("\\d{1,9}");
            String test = isItem ? "type(%1$s) == list && size(%1$s) > %2$s" : "type(%1$s) == map && %2$s in %1$s";
            String key = isItem ? Integer.valueOf(name).toString() : literal(name);
            exists = and(exists, value.equals("row") ? key + " in row" : test.formatted(value, key));
            value += "[" + key + "]";
        }
        return new Term(exists, value, null);
    }

    private static Term known(Object constant) {
        return new Term(TRUE, literal(constant), constant);
    }

    private static Object valueOf(ConfigNode node) {
        if (node instanceof ConfigNode.Sequence) {
            return node.list().stream().map(CelTranslator::valueOf).toList();
        }
        String text = node.text();
        if (node instanceof ConfigNode.Scalar scalar && scalar.isNumber()) {
            if (text.length() > 40) {
                throw new NotImportableException("A number in a condition has too many digits.");
            }
            return new BigDecimal(text);
        }
        return text;
    }

    private static String literal(Object constant) {
        if (constant instanceof List<?> items) {
            return items.stream().map(CelTranslator::literal).collect(Collectors.joining(", ", "[", "]"));
        }
        return constant instanceof BigDecimal number
                ? number.toPlainString()
                : QuotedText.inDouble(constant.toString());
    }
}
