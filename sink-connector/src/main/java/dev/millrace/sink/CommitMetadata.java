package dev.millrace.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.core.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * What a task stores beside a partition's committed offset. Its successor goes on from that, the tasks of the topic's
 * other partitions read it before they sweep, and {@code millrace status} shows the problem.
 *
 * @param accounted every offset below this was read, or is known to have held nothing for the sink
 * @param answered the index has taken or rejected every record below this offset
 * @param missedUpTo records below this offset may have been passed over without the sink knowing their rows
 * @param readUpToMillis the sink has read all records that were written before this time; 0 if it is not known
 * @param rejectedRows for the hash of each row that the index has rejected lately, the seq of its record
 * @param problem what keeps the index from being right, with the remedy; empty if nothing does
 * @param summary stands for the tables that {@code tables} has no room for
 * @param skipping what a successor needs to sweep after a pass in which documents were skipped
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record CommitMetadata(
        long accounted,
        long answered,
        long missedUpTo,
        long readUpToMillis,
        Map<Integer, Long> rejectedRows,
        String problem,
        Map<String, Table> tables,
        TableSummary summary,
        SkippingPasses.Saved skipping) {
    private static final String FORMAT = "millrace/2/";
    private static final Pattern FORMAT_1 = Pattern.compile("millrace/1/(\\d{1,18})(.*)");
    private static final Pattern FORMAT_1_RUN = Pattern.compile(" ([^ =]+)=(\\d{1,19})");
    /** The longest metadata that a broker takes by default. */
    private static final int MAX_LENGTH = 4096;

    private static final int MAX_PROBLEM_LENGTH = 600;

    /** The stored form of a {@link TableHistory}. Only a shard has {@code db}, which its name leaves out. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Table(
            long run,
            long lastSeq,
            long lastMillis,
            int connector,
            TableHistory.Hold hold,
            boolean contested,
            long settledDoubt,
            @Nullable String db) {
        boolean hasProblem() {
            return contested || hold != TableHistory.Hold.NONE;
        }

        boolean mayHaveOtherSource() {
            return contested || hold == TableHistory.Hold.HELD_FOR_OTHER_SOURCE;
        }
    }

    /** Parses a commit's metadata. Without ours, someone else set the offset, and earlier records may be unread. */
    public static CommitMetadata of(OffsetAndMetadata committed) {
        long offset = committed.offset();
        String text = committed.metadata();
        Matcher first = FORMAT_1.matcher(text);
        if (first.matches()) {
            Map<String, Table> tables = new HashMap<>();
            FORMAT_1_RUN.matcher(first.group(2)).results().forEach(mark -> {
                long run = Long.parseLong(mark.group(2));
                tables.put(
                        URLDecoder.decode(mark.group(1), UTF_8),
                        new Table(run, run, 0, 0, TableHistory.Hold.NONE, false, 0, null));
            });
            long accounted = Math.max(offset, Long.parseLong(first.group(1)));
            return new CommitMetadata(
                    accounted, accounted, 0, 0, Map.of(), "", tables, TableSummary.NONE, SkippingPasses.Saved.NONE);
        } else if (!text.startsWith("millrace/")) {
            return new CommitMetadata(
                    offset, offset, offset, 0, Map.of(), "", Map.of(), TableSummary.NONE, SkippingPasses.Saved.NONE);
        }
        try {
            return Json.MAPPER.readValue(text.replaceFirst("^" + FORMAT, ""), CommitMetadata.class);
        } catch (JsonProcessingException e) {
            throw new ConnectException(
                    "A later release wrote the metadata of the sink's offsets. Install that release again, or reset the sink's offsets.",
                    e);
        }
    }

    /** Returns the stored form. The last tables are left to the summary if they do not fit. */
    String text() {
        Map<String, Table> fitting = new LinkedHashMap<>();
        List<Table> unnamed = new ArrayList<>();
        // The room is measured with the longest summary that can come of it.
        int room = MAX_LENGTH
                - text(fitting, summary.withProblemsOf(tables.values())).length()
                - 1;
        for (Map.Entry<String, Table> table : tables.entrySet()) {
            room -= room < 0 ? 0 : json(table).length();
            if (room < 0) {
                unnamed.add(table.getValue());
            } else {
                fitting.put(table.getKey(), table.getValue());
            }
        }
        return text(fitting, summary.withProblemsOf(unnamed));
    }

    private String text(Map<String, Table> named, TableSummary others) {
        String brief = problem.substring(0, Math.min(problem.length(), MAX_PROBLEM_LENGTH));
        return FORMAT
                + json(new CommitMetadata(
                        accounted, answered, missedUpTo, readUpToMillis, rejectedRows, brief, named, others, skipping));
    }

    private static String json(Object value) {
        return Json.MAPPER.valueToTree(value).toString();
    }
}
