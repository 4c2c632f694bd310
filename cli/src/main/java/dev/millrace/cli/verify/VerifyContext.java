package dev.millrace.cli.verify;

import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.core.Throttle;

/** What the steps of one verification share. */
record VerifyContext(
        VerifyOptions options,
        IndexClient index,
        IngestSimulator ingest,
        RowComparer comparer,
        Spool.Codec<Difference> codec,
        Throttle rowThrottle,
        Throttle documentThrottle) {}
