package dev.millrace.cli.verify;

import dev.millrace.cli.verify.compare.Difference;
import dev.millrace.cli.verify.compare.DifferenceCodec;
import dev.millrace.cli.verify.compare.SpoolCodec;
import dev.millrace.cli.verify.index.IndexReader;
import dev.millrace.cli.verify.index.IngestSimulator;
import dev.millrace.core.Throttle;

/** What the steps of one verification share. */
record VerifyContext(
        VerifyOptions criteria,
        IndexReader index,
        IngestSimulator ingest,
        SpoolCodec<Difference> codec,
        Throttle rowPace,
        Throttle documentPace) {

    VerifyContext(VerifyOptions criteria, IndexReader index) {
        this(
                criteria,
                index,
                new IngestSimulator(index),
                new DifferenceCodec(),
                criteria.newThrottle(),
                criteria.newThrottle());
    }
}
