package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Two SELECT documents over the ledger and the shop. MySQL runs the same statements to say what they should hold. */
record SelectDocuments(Setup setup) implements TableGroup {
    /** It has a grouped derived table, and a condition that an account's updates make true and false. */
    private static final Select BALANCES =
            new Select("doc_balances", List.of("id", "mark", "postings", "highest"), """
            SELECT a.id, a.mark, COALESCE(e.postings, 0) AS postings, e.highest
            FROM accounts a LEFT JOIN (
              SELECT account, COUNT(*) AS postings, MAX(amount) AS highest FROM entries GROUP BY account
            ) e ON e.account = a.id
            WHERE a.id < 0 OR a.mark % 3 <> 1
            """);

    /** It groups a join of tables that are truncated and that cascade, and has a subquery. */
    private static final Select SALES = new Select("doc_sales", List.of("id", "title", "sold", "labels"), """
            SELECT p.id, p.title, SUM(i.quantity) AS sold,
              (SELECT COUNT(*) FROM product_tags t WHERE t.product_id = p.id) AS labels
            FROM products p LEFT JOIN items i ON i.product_id = p.id
            GROUP BY p.id, p.title
            """);

    private static final List<Select> ALL = List.of(BALANCES, SALES);

    private record Select(String name, List<String> columns, String sql) {
        String asJson() {
            String pairs = columns.stream()
                    .map(column -> "'" + column + "', " + column)
                    .collect(Collectors.joining(", "));
            return "SELECT id, JSON_OBJECT(" + pairs + ") FROM (" + sql + ") selected";
        }
    }

    @Override
    public Map<String, Documents> expected(Database database) {
        Map<String, Documents> byIndex = new TreeMap<>();
        for (Select select : ALL) {
            String query = "USE " + setup.name() + ";\n" + select.asJson();
            byIndex.put(setup.documentIndex(select.name()), Documents.selected(database, query));
        }
        return byIndex;
    }

    @Override
    public List<String> watchedIndices() {
        return List.of(setup.documentIndex(BALANCES.name()));
    }

    @Override
    public Map<String, String> sourceSettings() {
        Map<String, String> settings = new TreeMap<>();
        settings.put("documents", BALANCES.name() + "," + SALES.name());
        for (Select select : ALL) {
            settings.put("documents." + select.name() + ".database", setup.name());
            settings.put("documents." + select.name() + ".sql", select.sql());
        }
        return settings;
    }
}
