package dev.millrace.source.binlog.reread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.binlog.reread.ChunkSplitter.Split;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ModelTables;
import org.junit.jupiter.api.Test;

class ChunkSplitterTest {
    private static final CapturedTable TABLE = ModelTables.of(new TableId("db", "t"), 1);

    private final ChunkSplitter splitter = new ChunkSplitter(3, 800);

    @Test
    void takesConnectionsWhileTheTaskWaitsAndGivesThemUpWhenItDoesNot() {
        assertThat(after(100, 100, 0)).isEqualTo(new Split(2, 700, 800));
        assertThat(after(100, 100, 0).ranges()).isEqualTo(3);
        assertThat(after(100, 100, 0).ranges()).isEqualTo(3);
        assertThat(after(100, 100, 50).ranges()).isEqualTo(3);
        assertThat(after(100, 100, 200).ranges()).isEqualTo(2);
        assertThat(after(100, 100, 200)).isEqualTo(new Split(1, 800, 800));
    }

    @Test
    void rowsThatComeQuicklyNeedNoFurtherConnection() {
        after(100, 100, 0);
        splitter.timed(16_000, 50);

        assertThat(splitter.split(TABLE, 2_400, 0).ranges()).isEqualTo(1);
    }

    @Test
    void aRangeOfLargeRowsIsShortAndHugeRowsAreNotSplit() {
        assertThat(after(32 << 10, 100, 0).rows()).isEqualTo(96);
        assertThat(after(1 << 20, 100, 0).ranges()).isEqualTo(1);
    }

    @Test
    void allRangesTogetherKeepToAThrottledChunk() {
        after(100, 100, 0);

        assertThat(splitter.split(TABLE, 240, 0)).isEqualTo(new Split(3, 70, 80));
    }

    @Test
    void restsForAMinuteAfterAFailure() {
        after(100, 100, 0);
        splitter.rest(0);

        assertThat(splitter.split(TABLE, 2_400, 59_000).ranges()).isEqualTo(1);
        assertThat(splitter.split(TABLE, 2_400, 60_000).ranges()).isEqualTo(2);
    }

    private Split after(long bytesPerRow, long readMillis, long idleMillis) {
        splitter.weighed(TABLE, 800, 800 * bytesPerRow);
        splitter.timed(800, readMillis);
        splitter.idled(idleMillis);
        return splitter.split(TABLE, 2_400, 0);
    }
}
