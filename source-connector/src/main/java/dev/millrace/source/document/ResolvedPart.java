package dev.millrace.source.document;

import dev.millrace.source.document.DeclaredPart.Role;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a document, with its table as it is now.
 *
 * @param table null while it is dropped, which counts as empty
 * @param unique whether a row above matches at most one of its rows
 */
record ResolvedPart(DeclaredPart part, @Nullable CapturedTable table, boolean unique, List<ResolvedPart> embeds) {
    CapturedTable existing() {
        return Objects.requireNonNull(table);
    }

    /** Returns the part whose rows appear in this part's field, which differs for a link table. */
    ResolvedPart shown() {
        return part.role() == Role.LINK ? embeds.get(0) : this;
    }

    boolean isArray() {
        return !unique || !shown().unique;
    }

    List<String> shownColumns() {
        boolean all = part.columns().isEmpty() && (part.role() == Role.ROWS || part.role() == Role.STATEMENT);
        return all ? new JoinTable(existing()).includedColumns() : part.columns();
    }

    /** Returns the table with only the columns that documents show. */
    CapturedTable view() {
        return new JoinTable(existing()).showing(shownColumns());
    }

    /** Returns every column that a document depends on, and perhaps other words of its condition. */
    List<String> usedColumns() {
        List<String> used = new ArrayList<>(shownColumns());
        used.addAll(existing().keyColumns());
        used.addAll(part.where().words());
        part.order().forEach(sort -> used.add(sort.column()));
        embeds.forEach(embed -> used.addAll(embed.part.parentJoinColumns()));
        return used;
    }

    Stream<ResolvedPart> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(ResolvedPart::withDescendants));
    }
}
