package dev.millrace.cli.check;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.UnmatchedName;
import dev.millrace.source.api.TableRows;
import dev.millrace.transforms.HidingTransforms;
import dev.millrace.transforms.HidingTransforms.RowSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the fields that a sink's transforms should hide, and that none of its sources sends. */
final class SinkHiddenFields {
    private final ConnectorSpec sink;

    /** The names that no source so far has matched. The list is null until a source has been added. */
    private @Nullable List<UnmatchedName> unmatched;

    SinkHiddenFields(ConnectorSpec sink) {
        this.sink = sink;
    }

    /** Adds those of a source's tables that reach the sink. */
    void add(ConnectorSpec source, List<TableRows> tables) {
        List<UnmatchedName> here = HidingTransforms.of(sink.resolved())
                .after(HidingTransforms.of(source.resolved()))
                .unmatched(tables.stream()
                        .map(table -> new RowSchema(table.origin(), table.rowSchema()))
                        .toList());
        if (unmatched == null) {
            unmatched = new ArrayList<>(here);
        }
        unmatched.removeIf(name -> here.stream()
                .noneMatch(other ->
                        other.setting().equals(name.setting()) && other.name().equals(name.name())));
    }

    /** A miss is only a warning where a source whose fields are unknown may feed the sink too. */
    List<Finding> findings(boolean allTablesSeen) {
        Finding.Severity severity = allTablesSeen ? Finding.Severity.ERROR : Finding.Severity.WARNING;
        return Objects.requireNonNullElse(unmatched, List.<UnmatchedName>of()).stream()
                .map(name -> new Finding(severity, sink.name(), name.setting(), name.message()))
                .toList();
    }
}
