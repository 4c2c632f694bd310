package dev.millrace.cli.verify;

import dev.millrace.cli.verify.SuspectRecheck.Observation;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A difference that may only be a change on its way, and what has happened to it in this round of waiting.
 *
 * @param row a hash of the document that its row should have had at the last look
 * @param strikes grows with each round that proved nothing, so that every suspect is decided in the end
 */
record Suspect(Difference difference, int row, boolean rowChanged, boolean rewritten, int strikes) {
    private static final int ENOUGH_STRIKES = 12;

    /** A row that keeps changing while its document does not is probably a real difference, so it counts more. */
    private static final int STRIKES_FOR_STANDING_STILL = 4;

    static Suspect of(Difference difference, int row) {
        return new Suspect(difference, row, false, false, 0);
    }

    /**
     * Returns null if the suspect is cleared: row and document agree, or both are changing, as those of a hot row do.
     */
    @Nullable
    Suspect after(Observation observation) {
        Difference now = observation.difference();
        if (now == null) {
            return null;
        }
        boolean changed = rowChanged || observation.row() != row;
        boolean written = rewritten || (now.version() != difference.version() && observation.byPipeline());
        return written && (changed || !now.kind().hasRow())
                ? null
                : new Suspect(now, observation.row(), changed, written, strikes);
    }

    /** Whether the difference is real, given that the pipeline has caught up in this round. */
    boolean isProven() {
        return (!rowChanged && !rewritten) || nextRound().strikes >= ENOUGH_STRIKES;
    }

    Suspect nextRound() {
        return new Suspect(difference, row, false, false, strikes + (rewritten ? 1 : STRIKES_FOR_STANDING_STILL));
    }

    static Spool.Codec<Suspect> codec(Spool.Codec<Difference> differences) {
        return new Spool.Codec<>() {
            @Override
            public void write(Suspect value, DataOutput out) throws IOException {
                differences.write(value.difference, out);
                out.writeInt(value.row);
                out.writeBoolean(value.rowChanged);
                out.writeBoolean(value.rewritten);
                out.writeInt(value.strikes);
            }

            @Override
            public Suspect read(ByteBuffer in) {
                return new Suspect(differences.read(in), in.getInt(), in.get() != 0, in.get() != 0, in.getInt());
            }
        };
    }
}
