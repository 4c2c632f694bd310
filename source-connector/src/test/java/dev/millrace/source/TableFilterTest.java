package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.PatternList;
import dev.millrace.source.mysql.connection.TableId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFilterTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            shop\\..*                      ; shop  ; orders          ; true
            shop\\..*                      ; shop2 ; orders          ; false
            shop.order                     ; shop  ; orders          ; false
            ' Shop.Orders , shop.lines '   ; shop  ; orders          ; true
            ''                             ; shop  ; orders          ; true
            ''                             ; mysql ; user            ; false
            .*                             ; sys   ; sys_config      ; false
            mysql\\.time_zone              ; mysql ; time_zone       ; true
            shop\\..*                      ; shop  ; _orders_gho     ; false
            shop\\..*                      ; shop  ; _orders_ghc     ; false
            shop\\..*                      ; shop  ; _orders_20270101000000_del ; false
            shop\\..*                      ; shop  ; __orders_new    ; false
            shop\\..*                      ; shop  ; _orders_old     ; false
            shop\\..*                      ; shop  ; orders_old      ; true
            shop\\._orders_old             ; shop  ; _orders_old     ; true
            ^shop\\.(orders|_orders_old)$  ; shop  ; _orders_old     ; true
            """)
    void wildcardsLeaveOutSystemAndShadowTables(String include, String db, String table, boolean captured) {
        assertThat(filter("", "", include, "").test(new TableId(db, table))).isEqualTo(captured);
    }

    @Test
    void everyListMustAgree() {
        TableFilter filter = filter("shop.*", "shop_test", ".*\\.o.*", ".*\\.outbox");

        assertThat(filter)
                .accepts(new TableId("shop1", "orders"))
                .rejects(
                        new TableId("crm", "orders"),
                        new TableId("shop_test", "orders"),
                        new TableId("shop1", "lines"),
                        new TableId("shop1", "outbox"));
    }

    private static TableFilter filter(String databases, String notDatabases, String tables, String notTables) {
        return new TableFilter(
                PatternList.of(databases),
                PatternList.of(notDatabases),
                PatternList.of(tables),
                PatternList.of(notTables),
                true);
    }
}
