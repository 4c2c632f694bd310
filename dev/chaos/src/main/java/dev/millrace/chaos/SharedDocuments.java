package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Search;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** Two tables that fill one index, each with its own fields. The stock is truncated at times, and the goods must stay. */
record SharedDocuments(Setup setup) implements TableGroup {
    private static final List<String> TABLES = List.of("goods", "stock");
    private static final int HIGHEST_ID = 100;
    private static final String EXPECTED = """
            SELECT k.id, JSON_OBJECT('id', k.id, 'title', g.title, 'pieces', s.pieces)
            FROM (SELECT id FROM goods UNION SELECT id FROM stock) k
              LEFT JOIN goods g ON g.id = k.id LEFT JOIN stock s ON s.id = k.id
            """;

    String index() {
        return setup.documentIndex("shelf");
    }

    @Override
    public Map<String, String> sinkSettings() {
        return Map.of(
                "targets",
                "shelf",
                "targets.shelf.tables",
                setup.name() + "\\.(goods|stock)",
                "targets.shelf.index",
                index(),
                "targets.shelf.write.method",
                "upsert");
    }

    @Override
    public void create(Workload workload, Search search) {
        workload.run("CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(20));"
                + "CREATE TABLE stock (id INT PRIMARY KEY, pieces INT);"
                + LastingRows.insert("goods", "'first'")
                + "INSERT INTO stock VALUES (-1, 1), (1, 1)");
    }

    @Override
    public Optional<String> change(Random random) {
        if (random.nextInt(150) == 0) {
            return Optional.of("TRUNCATE stock");
        }
        int id = 1 + random.nextInt(HIGHEST_ID);
        int anyId = random.nextInt(4) == 0 ? LastingRows.idToUpdate(random) : id;
        int value = random.nextInt(100_000);
        String script =
                switch (random.nextInt(6)) {
                    case 0 -> "DELETE FROM goods WHERE id = " + id;
                    case 1 -> "DELETE FROM stock WHERE id = " + anyId;
                    case 2, 3 ->
                        "INSERT INTO goods VALUES (%1$d, 'title %2$d') ON DUPLICATE KEY UPDATE title = 'title %2$d'"
                                .formatted(anyId, value);
                    default -> "REPLACE INTO stock VALUES (%d, %d)".formatted(anyId, value);
                };
        return Optional.of(script);
    }

    /** The tables' own indices must stay empty. */
    @Override
    public Map<String, Documents> expected(Database database) {
        Map<String, Documents> byIndex = new TreeMap<>();
        TABLES.forEach(table -> byIndex.put(setup.index(table), new Documents(Map.of())));
        byIndex.put(index(), Documents.selected(database, "USE " + setup.name() + ";\n" + EXPECTED));
        return byIndex;
    }

    @Override
    public List<String> watchedIndices() {
        return List.of(index());
    }

    @Override
    public List<String> watchedTopics() {
        return TABLES.stream().map(setup::index).toList();
    }
}
