package dev.millrace.cli.verify;

import dev.millrace.cli.verify.compare.Difference;
import dev.millrace.cli.verify.compare.DifferenceCodec;
import dev.millrace.cli.verify.index.Index;
import dev.millrace.cli.verify.index.Ingest;
import dev.millrace.cli.verify.spool.Codec;

/** What the steps of one verification share. */
record Workbench(
        Criteria criteria,
        Index index,
        Ingest ingest,
        Codec<Difference> codec,
        Throttle rowPace,
        Throttle documentPace) {

    Workbench(Criteria criteria, Index index) {
        this(criteria, index, new Ingest(index), new DifferenceCodec(), criteria.newThrottle(), criteria.newThrottle());
    }
}
