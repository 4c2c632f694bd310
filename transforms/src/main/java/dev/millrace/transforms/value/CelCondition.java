package dev.millrace.transforms.value;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelException;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelOptions;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.millrace.core.Envelope;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A CEL expression over {@code row}. As in SQL, a condition that needs the value of a NULL is not met. */
public final class CelCondition {
    private static final String ROW = "row";
    private static final Set<String> EQUALITIES = Set.of("_==_", "_!=_");
    private static final Cel CEL = CelFactory.plannerCelBuilder()
            .setOptions(CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .build())
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(CelExtensions.strings())
            .addRuntimeLibraries(CelExtensions.strings())
            .addVar(ROW, MapType.create(SimpleType.STRING, SimpleType.DYN))
            .setResultType(SimpleType.BOOL)
            .build();

    /** A column that is tested for equality with a constant, and the constant's class. */
    private record Comparison(String column, Class<?> type) {}

    private final CelRuntime.Program program;
    private final Set<Comparison> comparisons = new HashSet<>();
    private final Set<String> columns = new TreeSet<>();
    /** The ids of the subexpressions where a NULL makes the evaluation fail. */
    private final Set<Long> nullIntolerant = new HashSet<>();

    public CelCondition(String expression) {
        try {
            CelAbstractSyntaxTree parsed = CEL.parse(expression).getAst();
            CelAbstractSyntaxTree tree = CEL.check(withTraceableSteps(parsed)).getAst();
            program = CEL.createProgram(tree);
            CelNavigableAst.fromAst(tree).getRoot().allNodes().forEach(node -> inspect(node.expr()));
        } catch (CelException e) {
            throw new IllegalArgumentException(
                    "Write a condition such as row.status == 'paid' && row.qty > 0. " + e.getMessage(), e);
        }
    }

    public boolean matches(Object row) {
        Object fields = CelValues.of(null, row);
        comparisons.forEach(comparison -> requireComparable(fields, comparison));
        Map<String, Object> variables = Map.of(ROW, fields);
        try {
            Object result = program.eval(variables);
            if (result instanceof Boolean || isNull(result)) {
                return Boolean.TRUE.equals(result);
            }
            throw failure("it gives neither true nor false");
        } catch (CelEvaluationException e) {
            if (failsOnNull(variables)) {
                return false;
            }
            // CEL's own message can quote the row.
            throw failure(
                    switch (e.getErrorCode()) {
                        case ATTRIBUTE_NOT_FOUND ->
                            "a field is missing. Check its spelling, test it with has(), or set tables";
                        case OVERLOAD_NOT_FOUND -> "a value has the wrong type for its operator";
                        default ->
                            e.getErrorCode().name().toLowerCase(Locale.ROOT).replace('_', ' ');
                    });
        }
    }

    /** CEL traces a.b.c as one step, which would hide a NULL in the middle. It traces dyn(a.b).c as two. */
    private static CelAbstractSyntaxTree withTraceableSteps(CelAbstractSyntaxTree parsed) {
        CelMutableAst tree = CelMutableAst.fromCelAst(parsed);
        CelNavigableMutableExpr root = CelNavigableMutableAst.fromAst(tree).getRoot();
        AtomicLong lastId = new AtomicLong(root.maxId());
        UnaryOperator<CelMutableExpr> apart = holder -> holder.getKind() == CelExpr.ExprKind.Kind.IDENT
                ? holder
                : CelMutableExpr.ofCall(lastId.incrementAndGet(), CelMutableCall.create("dyn", holder));
        for (CelMutableExpr step :
                root.allNodes().map(CelNavigableMutableExpr::expr).toList()) {
            if (step.getKind() == CelExpr.ExprKind.Kind.SELECT) {
                step.select().setOperand(apart.apply(step.select().operand()));
            } else if (step.getKind() == CelExpr.ExprKind.Kind.CALL
                    && step.call().function().equals("_[_]")) {
                step.call().setArg(0, apart.apply(step.call().args().get(0)));
            }
        }
        return tree.toParsedAst();
    }

    /** To CEL, 1 == true is just false, which would quietly empty the index of a table with a BOOLEAN column. */
    private void requireComparable(Object fields, Comparison comparison) {
        Object value = Envelope.field(fields, comparison.column);
        boolean scalar = value instanceof Boolean || value instanceof Number || value instanceof String;
        if (scalar && !comparison.type.isInstance(value)) {
            throw failure(
                    comparison.column + " is compared with a constant of another type. A BOOLEAN column is 0 or 1");
        }
    }

    /** Evaluates the condition again with tracing, to see whether a NULL caused its failure. */
    private boolean failsOnNull(Map<String, Object> variables) {
        Set<Long> nulls = new HashSet<>();
        try {
            program.trace(variables, (expression, result) -> {
                if (isNull(result)) {
                    nulls.add(expression.id());
                }
            });
            return false;
        } catch (CelEvaluationException expected) {
            return !Collections.disjoint(nulls, nullIntolerant);
        }
    }

    /** Collects the columns, the comparisons with constants, and the places that cannot take a NULL. */
    private void inspect(CelExpr expression) {
        switch (expression.getKind()) {
            case SELECT -> {
                nullIntolerant.add(expression.select().operand().id());
                if (isColumn(expression)) {
                    columns.add(expression.select().field());
                }
            }
            case CALL -> {
                CelExpr.CelCall call = expression.call();
                List<CelExpr> args = call.args();
                if (call.function().equals("@in")) {
                    CelExpr list = args.get(1);
                    nullIntolerant.add(list.id());
                    list.listOrDefault().elements().forEach(item -> noteComparison(args.get(0), item));
                } else if (EQUALITIES.contains(call.function())) {
                    noteComparison(args.get(0), args.get(1));
                    noteComparison(args.get(1), args.get(0));
                } else {
                    Stream.concat(call.target().stream(), args.stream())
                            .forEach(operand -> nullIntolerant.add(operand.id()));
                }
            }
            case COMPREHENSION ->
                nullIntolerant.add(expression.comprehension().iterRange().id());
            default -> {}
        }
    }

    private void noteComparison(CelExpr column, CelExpr constant) {
        Class<?> type =
                switch (constant.constantOrDefault().getKind()) {
                    case BOOLEAN_VALUE -> Boolean.class;
                    case INT64_VALUE, UINT64_VALUE, DOUBLE_VALUE -> Number.class;
                    case STRING_VALUE -> String.class;
                    default -> null;
                };
        if (type != null && isColumn(column) && !column.select().testOnly()) {
            comparisons.add(new Comparison(column.select().field(), type));
        }
    }

    private static boolean isColumn(CelExpr expression) {
        return expression.selectOrDefault().operand().identOrDefault().name().equals(ROW);
    }

    private InvalidRowException failure(String cause) {
        return new InvalidRowException("cannot be put to the condition on " + columns + ", since " + cause);
    }

    private static boolean isNull(Object result) {
        return result instanceof NullValue;
    }
}
