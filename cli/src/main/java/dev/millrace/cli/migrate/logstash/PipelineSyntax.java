package dev.millrace.cli.migrate.logstash;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.FilePosition;
import dev.millrace.transforms.compat.FieldReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A pipeline's three sections. Those of all its files are joined. */
record PipelineSyntax(List<Statement> inputs, List<Statement> filters, List<Statement> outputs) {
    sealed interface Statement {}

    record Plugin(ConfigSection options) implements Statement {}

    /** An {@code else if} is a branch inside {@code otherwise}. */
    record Branch(FilePosition spot, Test test, List<Statement> then, List<Statement> otherwise) implements Statement {}

    sealed interface Test {}

    /** By {@code and}, {@code or}, {@code xor} or {@code nand}. */
    record Junction(String operator, Test left, Test right) implements Test {}

    record Negation(Test test) implements Test {}

    /** By {@code ==}, {@code <}, {@code <=}, {@code >}, {@code >=}, {@code in} or {@code =~}. */
    record Comparison(String operator, Operand left, Operand right) implements Test {}

    record Truth(Operand operand) implements Test {}

    sealed interface Operand {}

    record Field(FieldReference reference) implements Operand {}

    record Constant(ConfigNode value) implements Operand {}

    PipelineSyntax() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Those in branches too. */
    static List<ConfigSection> plugins(List<Statement> statements) {
        return statements.stream()
                .flatMap(statement -> statement instanceof Branch branch
                        ? Stream.concat(plugins(branch.then).stream(), plugins(branch.otherwise).stream())
                        : Stream.of(((Plugin) statement).options))
                .toList();
    }
}
