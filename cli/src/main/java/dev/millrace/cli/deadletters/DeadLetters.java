package dev.millrace.cli.deadletters;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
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
 * @param unread how many older ones the topic has, or had until they expired
 */
public record DeadLetters(List<DeadLetter> all, long unread) {
    public static final String TOPIC = "errors.deadletterqueue.topic.name";

    /** They are held in memory, and each one's row and document are read. */
    private static final int MAX_LETTERS = 20_000;

    /** Whether a record that fails leaves no trace but a count. Connect gives a source no dead-letter topic. */
    public static boolean dropsFailedRecords(ConnectorSpec connector) {
        return connector.toleratesErrors()
                && (connector.kind() != ConnectorKind.SINK
                        || connector.text(TOPIC).isEmpty());
    }

    /** Finds the letters of these tables, and those that are of no known table. */
    public static DeadLetters read(OpenPipeline open, List<PipelineTable> tables, SinkTopics topics) {
        return read(open, tables, topics, letter -> true);
    }

    public static DeadLetters read(
            OpenPipeline open, List<PipelineTable> tables, SinkTopics topics, Predicate<DeadLetter> wanted) {
        String topic = open.pipeline().sink().text(TOPIC);
        if (topic.isEmpty()) {
            return new DeadLetters(List.of(), 0);
        }
        Map<String, DeadLetter> latest = new HashMap<>();
        long unread;
        try (DeadLetterReader reader = new DeadLetterReader(open, tables)) {
            unread = topics.readLast(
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
        return new DeadLetters(all, unread + topics.expired(topic));
    }

    public List<DeadLetter> unresolved() {
        return all.stream().filter(letter -> !letter.resolved()).toList();
    }

    /** Says how many letters were not looked at, if any. */
    public Optional<String> gap() {
        return unread == 0
                ? Optional.empty()
                : Optional.of("The oldest " + TextLayout.count(unread, "dead letter")
                        + " have expired or were too many to read. millrace verify finds their rows too.");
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
