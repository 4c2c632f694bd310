package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A table's name as a document gives it: in any letter case, and perhaps with placeholders for its shard. */
public final class TablePattern {
    private final TableId written;
    private final List<String> names;
    private final Pattern pattern;

    public TablePattern(TableId written) {
        this.written = written;
        names = Shard.namesIn(written);
        String text = joined(written);
        StringBuilder regex = new StringBuilder();
        Set<String> seen = new HashSet<>();
        int copied = 0;
        for (Matcher found = Shard.PLACEHOLDER.matcher(text); found.find(); copied = found.end()) {
            String name = found.group(1);
            regex.append(Pattern.quote(text.substring(copied, found.start())));
            regex.append(seen.add(name) ? "([^\\x00]+?)" : "\\" + (names.indexOf(name) + 1));
        }
        regex.append(Pattern.quote(text.substring(copied)));
        pattern = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    public TableId written() {
        return written;
    }

    public List<String> placeholders() {
        return names;
    }

    /** Returns the shard that this table belongs to, or empty if the pattern does not mean it. */
    public Optional<Shard> match(TableId table) {
        Matcher found = pattern.matcher(joined(table));
        if (!found.matches()) {
            return Optional.empty();
        }
        return Optional.of(Shard.of(
                names,
                IntStream.rangeClosed(1, names.size()).mapToObj(found::group).toList()));
    }

    /** Whether this pattern says more than the other, as {@code order_items_${n}} does than {@code order_${n}}. */
    public boolean isNarrowerThan(TablePattern other) {
        return fixedLength() > other.fixedLength();
    }

    private int fixedLength() {
        return Shard.PLACEHOLDER.matcher(joined(written)).replaceAll("").length();
    }

    /** A name may hold a dot, but never a NUL. */
    private static String joined(TableId table) {
        return table.db() + '\0' + table.table();
    }
}
