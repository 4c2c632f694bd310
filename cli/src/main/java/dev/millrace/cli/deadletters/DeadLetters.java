package dev.millrace.cli.deadletters;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.SinkContract;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A sink's dead letters, oldest first, each with what has become of its row.
 *
 * @param unread how many older ones were deleted or are too many to read, less those that a repair has settled
 * @param bookmark where the topic ends, which is the value of {@link ConnectorDefaults#SETTLED_LETTERS} that settles them
 */
public record DeadLetters(List<DeadLetter> all, long unread, String bookmark) {
    /** They are held in memory, and each one's row and document are read. */
    private static final int MAX_LETTERS = 20_000;

    /** Whether a record that fails leaves no trace but a count. Connect gives a source no dead-letter topic. */
    public static boolean dropsFailedRecords(ConnectorSpec connector) {
        return connector.toleratesErrors()
                && (connector.kind() != ConnectorKind.SINK
                        || connector.text(SinkContract.DEAD_LETTER_TOPIC).isEmpty());
    }

    /** Finds the letters of these tables, and those that are of no known table. */
    public static DeadLetters read(OpenPipeline open, List<PipelineTable> tables, SinkTopics topics) {
        return read(open, tables, topics, letter -> true);
    }

    public static DeadLetters read(
            OpenPipeline open, List<PipelineTable> tables, SinkTopics topics, Predicate<DeadLetter> wanted) {
        String topic = open.pipeline().sink().text(SinkContract.DEAD_LETTER_TOPIC);
        if (topic.isEmpty()) {
            return new DeadLetters(List.of(), 0, "");
        }
        Map<String, DeadLetter> latest = new HashMap<>();
        try (DeadLetterReader reader = new DeadLetterReader(open, tables)) {
            topics.readLast(
                    topic,
                    MAX_LETTERS,
                    message -> reader.read(message)
                            .filter(wanted)
                            .ifPresent(letter -> latest.merge(
                                    letter.source() == null
                                            ? letter.place()
                                            : letter.source().name() + letter.key(),
                                    letter,
                                    BinaryOperator.maxBy(Comparator.comparingLong(DeadLetter::seq)))));
        }
        RowComparer comparer = new RowComparer(open.index());
        List<DeadLetter> all = new ArrayList<>(latest.values());
        all.removeIf(letter -> letter.source() != null);
        latest.values().stream()
                .filter(letter -> letter.source() != null)
                .collect(Collectors.groupingBy(letter -> requireNonNull(letter.source())))
                .forEach((table, letters) -> all.addAll(withRows(comparer, table, letters)));
        all.sort(Comparator.comparingLong(DeadLetter::millis).thenComparingLong(DeadLetter::seq));
        DeadLetters older = unopened(open.pipeline(), topics);
        return new DeadLetters(all, older.unread, older.bookmark);
    }

    /** Reads no letter, and only counts those that cannot be read. The sink must have a dead-letter topic. */
    public static DeadLetters unopened(Pipeline pipeline, SinkTopics topics) {
        String topic = pipeline.sink().text(SinkContract.DEAD_LETTER_TOPIC);
        String settled = pipeline.sink().text(ConnectorDefaults.SETTLED_LETTERS);
        return new DeadLetters(List.of(), topics.unread(topic, MAX_LETTERS, settled), topics.bookmark(topic));
    }

    public List<DeadLetter> unresolved() {
        return all.stream().filter(letter -> !letter.resolved()).toList();
    }

    /** Says how many letters could not be looked at, if any, with the remedy. */
    public Optional<String> gap() {
        return unread == 0
                ? Optional.empty()
                : Optional.of("Rejected rows may be missing or stale, since " + TextLayout.count(unread, "dead letter")
                        + " cannot be read any more. Run millrace repair on all tables, which mends the rows and settles"
                        + " the letters. If you mend the rows in another way, then set the sink's "
                        + ConnectorDefaults.SETTLED_LETTERS + " to " + bookmark + " yourself.");
    }

    /** Describes the letters that still count, with the remedy. */
    public List<String> problems() {
        Map<Boolean, List<DeadLetter>> byKnown =
                unresolved().stream().collect(Collectors.partitioningBy(letter -> letter.row() != null));
        List<String> problems = new ArrayList<>();
        byKnown.forEach((isKnown, letters) -> {
            if (!letters.isEmpty()) {
                DeadLetter last = letters.get(letters.size() - 1);
                problems.add((isKnown
                                ? "Still rejected: " + TextLayout.count(letters.size(), "row")
                                : "Of no row that can be looked up: " + TextLayout.count(letters.size(), "dead letter"))
                        + ", the latest of " + last.table() + (last.key() == null ? "" : " " + last.key()) + ". "
                        + last.reason()
                        + " millrace dead-letters lists them. "
                        + (isKnown
                                ? "Correct the rows; or correct the mapping or the pipeline, and run millrace repair --dead-letters."
                                : "Such letters count until you delete them from their topic."));
            }
        });
        gap().ifPresent(problems::add);
        return problems;
    }

    private static List<DeadLetter> withRows(RowComparer comparer, PipelineTable table, List<DeadLetter> letters) {
        Map<String, ComparedRow> rows = new HashMap<>();
        comparer.compare(
                        table,
                        letters.stream()
                                .map(letter -> requireNonNull(letter.key()))
                                .toList())
                .forEach(row -> rows.put(row.key(), row));
        // A row that has gone is rare, and then it matters whether its document has gone too.
        return letters.stream()
                .map(letter -> letter.with(rows.computeIfAbsent(
                        requireNonNull(letter.key()), key -> comparer.compareWithStrays(table, key))))
                .toList();
    }
}
