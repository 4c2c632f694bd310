package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every expectation can fail. */
@Execution(ExecutionMode.SAME_THREAD)
class CasePlayerIT {
    private static Pipeline pipeline;

    @BeforeAll
    static void syncOneRow() {
        pipeline = new Pipeline(SharedStack.get(), "case_player");
        play("""
                CREATE TABLE t (id INT PRIMARY KEY, a INT);
                CREATE TABLE unlogged LIKE t;
                INSERT INTO t VALUES (1, 1);
                -- @start
                -- @mirror t
                SET sql_log_bin = 0; INSERT INTO unlogged VALUES (1, 1);
                """);
        pipeline.patience(Duration.ZERO);
    }

    @AfterAll
    static void close() {
        pipeline.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -- @mirror unlogged                 | got no document
            -- @expect t                        | want no document
            -- @records t 2                     | want 2 records like {}, got 1
            -- @records t 1 {"after": {"a": 2}} | got 0
            -- @finds t 0 {"match_all": {}}     | hits in
            -- @fails source anything           | -source fails
            -- @http GET /no-such-index         | index_not_found
            -- @mirorr t                        | is no directive
            SELECT nothing FROM t               | Unknown column
            """)
    void reportsAWrongExpectationWithItsLine(String line, String reason) {
        assertThatThrownBy(() -> play(line)).hasMessageContainingAll("inline.sql:1", reason);
    }

    private static void play(String text) {
        new CasePlayer(pipeline).play(SqlCase.parse("inline", text));
    }
}
