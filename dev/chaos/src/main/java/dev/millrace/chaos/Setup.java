package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.RandomShop;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * All that decides one campaign, apart from timing.
 *
 * @param fewTables whether to leave out the {@link TableGroup}s
 * @param patience how long the indices may stay wrong once a last write has come through
 */
record Setup(
        long seed,
        Mode mode,
        Database.Kind database,
        Duration length,
        List<Fault> faults,
        boolean fewTables,
        Set<Sabotage> sabotage,
        Duration patience) {
    /** Each purpose has numbers of its own, so that how many one of them draws does not move the others. */
    Random random(String purpose) {
        return new Random((seed * 31 + purpose.hashCode()) * 0x9E3779B97F4A7C15L);
    }

    /** The name of the database and the prefix of the topics. */
    String name() {
        return "seed" + seed;
    }

    /** The name of a table's topic, and of its index. */
    String index(String table) {
        return name() + "." + name() + "." + table;
    }

    /** The same for a joined or a SELECT document. */
    String documentIndex(String document) {
        return name() + "." + document;
    }

    /** The indices that hold a document for each of the {@link LastingRows}. */
    List<String> watchedIndices() {
        return watched(TableGroup::watchedIndices);
    }

    /** The topics that feed those indices. */
    List<String> watchedTopics() {
        return watched(TableGroup::watchedTopics);
    }

    private List<String> watched(Function<TableGroup, List<String>> ofGroup) {
        List<String> names = new ArrayList<>(List.of(
                index("accounts"),
                index("entries"),
                index("orders"),
                documentIndex(Ledger.DOCUMENT),
                documentIndex(RandomShop.DOCUMENT)));
        groups().forEach(group -> names.addAll(ofGroup.apply(group)));
        return names;
    }

    List<TableGroup> groups() {
        return fewTables ? List.of() : List.of(new SelectDocuments(this), new Parcels(this), new SharedDocuments(this));
    }

    String command() {
        String minutes = BigDecimal.valueOf(length.toMillis() / 60_000.0)
                .stripTrailingZeros()
                .toPlainString();
        String command = "./millrace chaos --seed %d --minutes %s --mode %s --database %s"
                .formatted(seed, minutes, mode, database);
        if (!faults.equals(List.of(Fault.values()))) {
            command += faults.stream().map(Fault::toString).collect(Collectors.joining(",", " --faults ", ""));
        }
        if (!sabotage.isEmpty()) {
            command += sabotage.stream().map(Sabotage::toString).collect(Collectors.joining(",", " --sabotage ", ""));
        }
        return fewTables ? command + " --few-tables" : command;
    }
}
