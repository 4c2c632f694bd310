package dev.millrace.cli.verify;

import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.core.Throttle;

/** What the steps of one verification share. */
record VerifyContext(
        VerifyOptions criteria,
        IndexClient index,
        IngestSimulator ingest,
        Spool.Codec<Difference> codec,
        Throttle rowPace,
        Throttle documentPace) {

    VerifyContext(VerifyOptions criteria, IndexClient index) {
        this(
                criteria,
                index,
                new IngestSimulator(index),
                new DifferenceCodec(),
                criteria.newThrottle(),
                criteria.newThrottle());
    }
}
