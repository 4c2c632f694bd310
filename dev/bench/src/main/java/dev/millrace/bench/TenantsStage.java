package dev.millrace.bench;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One SELECT over a database of three tables for each of many tenants, on the small heap. */
record TenantsStage(Rig rig) {
    private static final int ORDERS = 20;
    private static final int CHANGES = 100;
    private static final String TENANT = """
            CREATE DATABASE tenant_%1$d; USE tenant_%1$d;
            CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(120)) SELECT id, email AS name FROM shop.orders WHERE id <= %2$d;
            CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, KEY (customer_id)) SELECT id, id AS customer_id FROM customers;
            CREATE TABLE items (id INT PRIMARY KEY, order_id INT, quantity INT, KEY (order_id)) SELECT id, id AS order_id, 1 AS quantity FROM orders;
            """;
    private static final String STATEMENT = """
            SELECT o.id, c.name, (SELECT SUM(quantity) FROM tenant_${t}.items i WHERE i.order_id = o.id) AS quantity
            FROM tenant_${t}.orders o JOIN tenant_${t}.customers c ON c.id = o.customer_id""";

    void measure() {
        Dataset shop = rig.shop();
        int tenants = Math.max(1, shop.rows() / 1000);
        shop.unflushed("SET sql_log_bin = 0;" + forEach(tenants, tenant -> TENANT.formatted(tenant, ORDERS)));
        Map<String, String> settings = new HashMap<>(shop.source(Contender.MILLRACE));
        settings.remove("table.include.list");
        settings.putAll(Map.of("documents", "tenants", "documents.tenants.sql", STATEMENT));
        TopicSet topic = new TopicSet(rig, List.of(shop.prefix() + ".tenants"), 1);
        try (Route route = Route.open(rig, Contender.MILLRACE, rig.smallWorker(), "tenants", topic)) {
            long posted = System.nanoTime();
            route.fill(settings, (long) tenants * ORDERS);
            double seconds = (System.nanoTime() - posted) / 1e9;
            Delays delays = new Delays();
            for (int change = 2; change < CHANGES + 2; change++) {
                int tenant = change * 7 % tenants;
                String sql = "UPDATE tenant_%d.items SET quantity = %d WHERE id = 1".formatted(tenant, change);
                delays.add(route.delay(shop, sql, route.index(), tenant + ":1", "/quantity", change));
            }
            rig.report()
                    .note(
                            Report.format("%,d tenants of three tables on 256 MB", tenants),
                            Report.format(
                                    "in the index %.1f s after the POST; then a change until readable: %s",
                                    seconds, delays));
        }
        shop.unflushed("SET sql_log_bin = 0;" + forEach(tenants, tenant -> "DROP DATABASE tenant_" + tenant + ';'));
    }

    private static String forEach(int tenants, IntFunction<String> sql) {
        return IntStream.range(0, tenants).mapToObj(sql).collect(joining());
    }
}
