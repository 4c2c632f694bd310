package dev.millrace.sink.rebuild;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts one successor in the live index's place. The live index takes no writes during the last comparison, so none can
 * be lost, whoever makes it. An attempt is noted in the successor first, so that other tasks wait for it, and lift the
 * block if it has died. It is not thread-safe.
 */
final class IndexSwap {
    private static final Logger LOG = LoggerFactory.getLogger(IndexSwap.class);
    /** An attempt gives up after this time, and counts as dead after twice as long. */
    private static final long ATTEMPT_NANOS = Duration.ofSeconds(10).toNanos();
    /** Writes are blocked once a round of comparisons has found this few documents. */
    private static final int FEW_DOCUMENTS = 5000;

    private static final int MAX_ROUNDS = 5;

    private final String successorId;
    private final IndexAdmin admin;
    private final String name;
    private final IndexCopier copier;
    private @Nullable String othersAttempt;
    private long othersAttemptSeenAt;

    IndexSwap(IndexAdmin admin, Function<List<BulkAction>, List<WriteOutcome>> bulks, IndexGenerations index) {
        this.admin = admin;
        name = index.name();
        successorId = idOf(index.latest());
        copier = new IndexCopier(admin.client(), bulks, index, this::current);
    }

    /** Whether this is still the successor whose documents have been compared. */
    boolean isOf(IndexGenerations index) {
        return idOf(index.latest()).equals(successorId);
    }

    /** Where UUIDs are hidden, only its revision tells a successor from an abandoned one of the same name. */
    private static String idOf(IndexDescription successor) {
        return successor.hasUuid() ? successor.uuid() : successor.name() + '/' + successor.meta().revision;
    }

    /** Returns true while another task's attempt may be alive, and undoes one that has died. */
    boolean waitsForOther(IndexGenerations index) {
        String attempt = attemptOf(index);
        if (attempt != null && !attempt.equals(othersAttempt)) {
            othersAttempt = attempt;
            othersAttemptSeenAt = System.nanoTime();
        } else if (attempt != null && System.nanoTime() - othersAttemptSeenAt > 2 * ATTEMPT_NANOS) {
            undo(index);
        }
        return attempt != null;
    }

    /** Brings the successor up to date while writes go on. */
    void catchUp() {
        IndexGenerations index = current();
        ObjectNode gained = Json.MAPPER.createObjectNode();
        index.live().fields().forEachEntry(gained::set);
        gained.remove(Objects.requireNonNull(index.latest().meta().rebuild).oldFields)
                .remove(OriginField.NAME);
        index.latest().fields().fieldNames().forEachRemaining(gained::remove);
        if (!gained.isEmpty()) {
            IndexMeta meta = index.latest().meta();
            meta.inherit(index.live().meta(), path -> gained.has(path.split("\\.", -1)[0]));
            admin.map(index.latest(), meta.request(index.latest().mapping()).set("properties", gained));
        }
        int rounds = 1;
        while (copier.catchUp() > FEW_DOCUMENTS && rounds < MAX_ROUNDS) {
            rounds++;
        }
        admin.client().refresh(index.latest().name());
    }

    /** Returns false if it must be tried again. */
    boolean attempt() {
        catchUp();
        IndexGenerations index = current();
        if (attemptOf(index) != null) {
            return false;
        } else if (index.live().setting(IndexDescription.WRITE_BLOCK).asBoolean()) {
            throw new SearchException(
                    "Someone has set " + IndexDescription.WRITE_BLOCK + ". Remove that setting.", false);
        }
        String attempt = UUID.randomUUID().toString();
        long began = System.nanoTime();
        noteAttempt(index, attempt);
        long surplus;
        boolean isSwapped = false;
        try {
            String live = index.live().name();
            // Unlike the setting, this request waits for the writes that are under way.
            JsonNode blocked = admin.send("PUT", null, live, "_block", "write").require("block the writes to " + live);
            copier.catchUp();
            surplus = copier.surplus();
            IndexGenerations now = current();
            if (surplus == 0
                    && blocked.at("/indices/0/blocked").asBoolean()
                    && attempt.equals(attemptOf(now))
                    && now.live().setting(IndexDescription.WRITE_BLOCK).asBoolean()
                    && System.nanoTime() - began < ATTEMPT_NANOS) {
                moveAliases(now);
                isSwapped = true;
            }
        } finally {
            if (!isSwapped) {
                giveUp(attempt);
            }
        }
        if (surplus != 0) {
            copier.removeSurplus();
        }
        if (surplus < 0) {
            copier.forget();
        }
        return isSwapped;
    }

    /** Lifts what an attempt has done to the live index. */
    static void release(IndexAdmin admin, IndexDescription live, IndexMeta successor) {
        IndexMeta.Rebuild rebuild = Objects.requireNonNull(successor.rebuild);
        if (rebuild.swap != null) {
            admin.open(live.name(), rebuild.wasHidden);
        }
    }

    private void giveUp(String attempt) {
        IndexGenerations now = IndexGenerations.read(admin, name);
        if (now != null && now.successor() == null) {
            // If another task has swapped, our block may have reached the new index by its name.
            admin.set(now.live().name(), IndexDescription.WRITE_BLOCK, false);
        } else if (now != null && (attemptOf(now) == null || attempt.equals(attemptOf(now)))) {
            undo(now);
        }
    }

    private void undo(IndexGenerations index) {
        admin.open(index.live().name(), Objects.requireNonNull(index.latest().meta().rebuild).wasHidden);
        noteAttempt(index, null);
    }

    /** Moves the name and the old index's other aliases in one step. An index that has the name itself is deleted. */
    private void moveAliases(IndexGenerations index) {
        String old = index.live().name();
        String successor = index.latest().name();
        boolean hasName = old.equals(name);
        List<Map<String, ?>> actions = new ArrayList<>();
        index.live().aliases().forEachEntry((alias, terms) -> {
            actions.add(IndexAdmin.aliasAction("add", successor, alias, terms));
            if (!hasName) {
                actions.add(IndexAdmin.aliasAction("remove", old, alias, MissingNode.getInstance()));
            }
        });
        if (hasName) {
            actions.add(IndexAdmin.aliasAction("add", successor, name, MissingNode.getInstance()));
            actions.add(Map.of("remove_index", Map.of("index", name)));
        } else {
            // Otherwise a search by a pattern would find each document twice after the swap.
            admin.set(old, IndexDescription.HIDDEN, true);
        }
        admin.changeAliases(actions, old);
        admin.open(successor, Objects.requireNonNull(index.latest().meta().rebuild).wasHidden);
        LOG.info("{} now serves {}", successor, name);
    }

    private void noteAttempt(IndexGenerations index, @Nullable String attempt) {
        IndexMeta meta = index.latest().meta();
        Objects.requireNonNull(meta.rebuild).swap = attempt;
        admin.note(index.latest(), meta);
    }

    private static @Nullable String attemptOf(IndexGenerations index) {
        return Objects.requireNonNull(index.latest().meta().rebuild).swap;
    }

    private IndexGenerations current() {
        IndexGenerations index = IndexGenerations.read(admin, name);
        if (index == null || index.successor() == null || !isOf(index)) {
            throw new SearchException("The rebuild of " + name + " has moved on.");
        }
        return index;
    }
}
