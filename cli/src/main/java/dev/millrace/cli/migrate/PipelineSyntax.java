package dev.millrace.cli.migrate;

import dev.millrace.transforms.compat.FieldReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The syntax tree of a pipeline's three sections, each joined from all of the pipeline's files. */
record PipelineSyntax(List<Statement> inputs, List<Statement> filters, List<Statement> outputs) {
    sealed interface Statement {
        /** Runs a translation of the statement, and dismisses its plugins if Millrace cannot do what it does. */
        void translate(Runnable translation);
    }

    record Plugin(ConfigSection section) implements Statement {
        @Override
        public void translate(Runnable translation) {
            section.translate(translation);
        }
    }

    /** An {@code if}. An {@code else if} is a branch inside {@code otherwise}. */
    record Branch(FilePosition position, Test test, List<Statement> then, List<Statement> otherwise)
            implements Statement {
        @Override
        public void translate(Runnable translation) {
            try {
                translation.run();
            } catch (IllegalArgumentException e) {
                String why = "It depends on the condition in line " + position.line() + ". " + e.getMessage();
                plugins(List.of(this)).forEach(plugin -> plugin.dismissAsNotCarried(why));
            }
        }
    }

    sealed interface Test {}

    /** The operator is {@code and}, {@code or}, {@code xor} or {@code nand}. */
    record Junction(String operator, Test left, Test right) implements Test {}

    record Negation(Test test) implements Test {}

    /** The operator is {@code ==}, {@code <}, {@code <=}, {@code >}, {@code >=}, {@code in} or {@code =~}. */
    record Comparison(String operator, Operand left, Operand right) implements Test {}

    /** An operand by itself, which holds unless it is missing, null or false. */
    record Truth(Operand operand) implements Test {}

    sealed interface Operand {}

    record Field(FieldReference reference) implements Operand {}

    record Constant(ConfigNode value) implements Operand {}

    PipelineSyntax() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Returns the plugins among the statements, those inside branches included. */
    static List<ConfigSection> plugins(List<Statement> statements) {
        return statements.stream()
                .flatMap(statement -> statement instanceof Branch branch
                        ? Stream.concat(plugins(branch.then).stream(), plugins(branch.otherwise).stream())
                        : Stream.of(((Plugin) statement).section))
                .toList();
    }
}
