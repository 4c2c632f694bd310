package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * All that decides one campaign, apart from timing.
 *
 * @param patience how long the indices may stay wrong once a last write has come through
 */
record Setup(
        long seed,
        Mode mode,
        Database.Kind database,
        Duration length,
        List<Fault> faults,
        boolean sweeps,
        Duration patience) {

    /** Each purpose has numbers of its own, so that how many one of them draws does not move the others. */
    Random random(String purpose) {
        return new Random((seed * 31 + purpose.hashCode()) * 0x9E3779B97F4A7C15L);
    }

    /** The name of the database and the prefix of the topics. */
    String name() {
        return "seed" + seed;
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
        return sweeps ? command : command + " --no-sweeps";
    }
}
