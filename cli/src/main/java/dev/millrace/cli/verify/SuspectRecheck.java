package dev.millrace.cli.verify;

import com.google.common.collect.Iterables;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells differences from changes that are on their way. A difference is proven when it was seen, the pipeline has since
 * delivered all that was committed by then, and neither the row nor the document has changed. It has no thread, socket
 * or clock of its own.
 */
final class SuspectRecheck implements AutoCloseable {
    private static final int BATCH = 1000;

    /** Up to this many suspects are cheap enough to look at repeatedly while the pipeline catches up. */
    private static final int FEW = 1000;

    /** A row that is inserted and deleted in turn leaves no version, so it takes several looks to see it change. */
    private static final int MIN_LOOKS = 8;

    private final Observer observer;
    private final Function<Set<String>, Watch> watches;
    private final Spool.Codec<Difference> differences;
    private final Spool.Codec<Suspect> suspects;
    private Spool<Suspect> pending;

    /** Reads rows and documents as they are now, each row before its document. */
    interface Observer {
        /** Returns one observation for each suspect, in their order. */
        List<Observation> look(List<Difference> suspects);
    }

    /**
     * What a fresh look at a suspect shows.
     *
     * @param difference is null if there is none any more
     * @param row a hash of the document that the row should have
     * @param byPipeline is false if another program was the last to write the document
     * @param found the address of the row's document, if it has one
     */
    record Observation(
            @Nullable Difference difference,
            int row,
            boolean byPipeline,
            @Nullable DocumentAddress found) {
        static final Observation GONE = new Observation(null, 0, true, null);
    }

    /** Follows the pipeline, from the moment at which it is made. */
    interface Watch {
        /** Whether all that was committed before that moment is in the index. */
        boolean hasCaughtUp();

        /** Returns why waiting is useless, or null while it may help. */
        @Nullable
        String doubt();

        /** Notes that changes are still arriving. */
        void noteProgress();

        void pause();
    }

    /** {@code watches} is given the tables that matter. */
    SuspectRecheck(Observer observer, Function<Set<String>, Watch> watches, Spool.Codec<Difference> differences) {
        this.observer = observer;
        this.watches = watches;
        this.differences = differences;
        suspects = Suspect.codec(differences);
        pending = new Spool<>(suspects);
    }

    /** Returns null if what went to {@code found} is proven, and otherwise why it may not be. */
    @Nullable
    String run(Iterable<Difference> rows, Iterable<Difference> documents, Consumer<Difference> found) {
        admit(rows, documents);
        while (pending.size() > 0) {
            String doubt = awaitPipeline();
            try (Spool<Suspect> judged = takePending()) {
                for (Suspect suspect : judged) {
                    if (doubt != null || suspect.isProven()) {
                        found.accept(suspect.difference());
                    } else {
                        pending.add(suspect.nextRound());
                    }
                }
            }
            if (doubt != null) {
                return doubt;
            }
        }
        return null;
    }

    @Override
    public void close() {
        pending.close();
    }

    /**
     * Makes the first list of suspects. A document that belongs to a suspect row is judged with it, and is no stray.
     */
    private void admit(Iterable<Difference> rows, Iterable<Difference> documents) {
        DocumentHasher hashes = new DocumentHasher();
        try (HashMatcher<Difference> claims = new HashMatcher<>(differences)) {
            look(rows, Function.identity(), (row, observation) -> {
                if (observation.found() != null) {
                    claims.addLeft(hashes.of(observation.found()), row);
                }
                if (observation.difference() != null) {
                    pending.add(Suspect.of(observation.difference(), observation.row()));
                }
            });
            documents.forEach(document -> claims.addRight(hashes.of(document.address()), document));
            claims.match((claimed, unused) -> claimed == 0, row -> {}, stray -> pending.add(Suspect.of(stray, 0)));
        }
    }

    /** Ends with a look that began after the pipeline had caught up, unless there is a doubt or no suspect. */
    private @Nullable String awaitPipeline() {
        Set<String> tables = new HashSet<>();
        pending.forEach(suspect -> tables.add(suspect.difference().table()));
        Watch watch = watches.apply(tables);
        for (int looks = 1; ; looks++) {
            boolean caughtUp = watch.hasCaughtUp();
            String doubt = watch.doubt();
            long before = pending.size();
            if (before <= FEW || caughtUp || doubt != null) {
                lookAgain();
            }
            if (pending.size() == 0) {
                return null;
            } else if (doubt != null) {
                return doubt;
            } else if (caughtUp && (before > FEW || (pending.size() == before && looks >= MIN_LOOKS))) {
                return null;
            } else if (pending.size() < before) {
                watch.noteProgress();
            }
            watch.pause();
        }
    }

    private void lookAgain() {
        try (Spool<Suspect> before = takePending()) {
            look(before, Suspect::difference, (suspect, observation) -> {
                Suspect still = suspect.after(observation);
                if (still != null) {
                    pending.add(still);
                }
            });
        }
    }

    private Spool<Suspect> takePending() {
        Spool<Suspect> taken = pending;
        pending = new Spool<>(suspects);
        return taken;
    }

    private <T> void look(Iterable<T> all, Function<T, Difference> differenceOf, BiConsumer<T, Observation> seen) {
        for (List<T> batch : Iterables.partition(all, BATCH)) {
            List<Observation> observations =
                    observer.look(batch.stream().map(differenceOf).toList());
            for (int i = 0; i < batch.size(); i++) {
                seen.accept(batch.get(i), observations.get(i));
            }
        }
    }
}
