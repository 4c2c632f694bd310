package dev.millrace.demo;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.TestbedException;
import java.util.List;

/** {@code ./millrace demo}: the example connectors keep a small shop searchable. */
public final class Demo {
    private Demo() {}

    public static void main(String[] arguments) throws InterruptedException {
        List<String> options = List.of(arguments);
        if (!List.of("--once", "--opensearch").containsAll(options)) {
            System.err.println("Usage: ./millrace demo [--once] [--opensearch]");
            System.exit(2);
        } else if (options.contains("--opensearch")) {
            System.setProperty("millrace.search", Search.Kind.OPENSEARCH.toString());
        }
        System.out.println("Starting MySQL, a search node, Kafka and Connect...");
        try (Stack stack = Stack.start()) {
            tour(new Shop(stack));
            if (!options.contains("--once")) {
                printAddresses(stack);
                Thread.currentThread().join();
            }
        } catch (TestbedException e) {
            System.err.println("The demo failed: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void tour(Shop shop) {
        shop.open();
        System.out.printf("Loaded %d rows.%n%n", shop.awaitMirror());
        show(
                shop,
                "INSERT INTO products VALUES (5, 'Walnut bread knife', 39.00, NULL)",
                Shop.PRODUCTS,
                "name:walnut",
                1);
        show(shop, "UPDATE products SET price = 29.00 WHERE id = 5", Shop.PRODUCTS, "name:walnut AND price:<30", 1);
        show(shop, "DELETE FROM products WHERE id = 5", Shop.PRODUCTS, "name:walnut", 0);
        System.out.printf(
                "%nEach document of %s is a row of this statement:%n%n%s%n",
                Shop.ORDER_PAGES, Shop.ORDER_PAGES_SQL.indent(2));
        show(
                shop,
                "UPDATE customers SET city = 'Porto' WHERE id = 2",
                Shop.ORDER_PAGES,
                "customer:porto AND product:sourdough",
                1);
        show(shop, "INSERT INTO orders VALUES (4, 1, 3, 'new', '2026-03-06')", Shop.ORDER_PAGES, "times_ordered:2", 2);
        System.out.printf("%nThe times include the wait for the index's next refresh.%n");
        System.out.printf("The indices equal the tables: %d rows.%n", shop.awaitMirror());
    }

    private static void show(Shop shop, String change, String index, String query, int hits) {
        System.out.println(change);
        long millis = shop.timeUntilFound(change, index, query, hits).toMillis();
        System.out.printf("  a search of %s for \"%s\" finds %d after %d ms%n", index, query, hits, millis);
    }

    private static void printAddresses(Stack stack) {
        Database database = stack.database();
        System.out.printf(
                "%nMySQL          mysql -h %s -P %d -u root shop%n"
                        + "Search         curl '%s/%s/_search?pretty'%n"
                        + "Connect        curl '%s/connectors?expand=status'%n"
                        + "Kafka          %s%n%n"
                        + "You can follow docs/tutorial.md on these servers, with their ports. Without Docker,%n"
                        + "only the search node of --opensearch has language analysers.%n%n"
                        + "Ctrl-C stops the servers and deletes their data.%n",
                database.host(),
                database.port(),
                stack.search().url(),
                Shop.PRODUCTS,
                stack.worker().url(),
                stack.broker().address());
    }
}
