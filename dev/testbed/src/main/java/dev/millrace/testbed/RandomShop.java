package dev.millrace.testbed;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Six tables that join into one document in every way, random changes to them, and the documents by plain SQL. */
public record RandomShop(Random random) {
    public static final String DOCUMENT = "doc_orders";
    public static final String TABLES = """
            CREATE TABLE customers (code VARCHAR(9) PRIMARY KEY, name VARCHAR(20), visits INT, referrer VARCHAR(9), KEY (referrer));
            CREATE TABLE products (id INT PRIMARY KEY, title VARCHAR(20));
            CREATE TABLE orders (id INT PRIMARY KEY, customer_code VARCHAR(9), state INT NOT NULL, KEY (customer_code));
            CREATE TABLE items (id INT PRIMARY KEY, order_id INT, product_id INT, quantity INT NOT NULL,
              FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE,
              FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE);
            CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(20) NOT NULL);
            CREATE TABLE product_tags (product_id INT, tag_id INT, PRIMARY KEY (product_id, tag_id), KEY (tag_id));
            """;

    private static final String SETTINGS = """
            table: $.orders
            where: state <> 3
            embed.customer.table: $.customers
            embed.customer.on: customer_code = code
            embed.customer.columns: name
            embed.customer.embed.friend.table: $.customers
            embed.customer.embed.friend.on: referrer = code
            embed.customer.embed.friend.values: name
            embed.items.table: $.items
            embed.items.on: id = order_id
            embed.items.columns: id, quantity
            embed.items.where: quantity > 0
            embed.items.order: quantity DESC
            embed.items.embed.product.table: $.products
            embed.items.embed.product.on: product_id = id
            embed.items.embed.product.embed.tags.through: $.product_tags
            embed.items.embed.product.embed.tags.through.on: id = product_id
            embed.items.embed.product.embed.tags.table: $.tags
            embed.items.embed.product.embed.tags.on: tag_id = id
            embed.items.embed.product.embed.tags.values: label
            """;

    private static final String EXPECTED = """
            SET group_concat_max_len = 1000000;
            SELECT o.id, CONCAT('{"id":', o.id, ',"customer_code":', IFNULL(JSON_QUOTE(o.customer_code), 'null'), ',"state":', o.state,
              ',"customer":', IFNULL((
                SELECT CONCAT('{"name":', JSON_QUOTE(c.name), ',"friend":', IFNULL(JSON_QUOTE(f.name), 'null'), '}')
                FROM customers c LEFT JOIN customers f ON f.code = c.referrer WHERE c.code = o.customer_code), 'null'),
              ',"items":[', IFNULL((
                SELECT GROUP_CONCAT('{"id":', i.id, ',"quantity":', i.quantity, ',"product":', IFNULL((
                  SELECT CONCAT('{"id":', p.id, ',"title":', JSON_QUOTE(p.title), ',"tags":[', IFNULL((
                    SELECT GROUP_CONCAT(JSON_QUOTE(t.label) ORDER BY t.id)
                    FROM product_tags l JOIN tags t ON t.id = l.tag_id WHERE l.product_id = p.id), ''), ']}')
                  FROM products p WHERE p.id = i.product_id), 'null'), '}' ORDER BY i.quantity DESC, i.id)
                FROM items i WHERE i.order_id = o.id AND i.quantity > 0), ''), ']}')
            FROM orders o WHERE o.state <> 3
            """;

    public static Map<String, String> settings(String schema) {
        Map<String, String> settings =
                new TreeMap<>(Map.of("documents", DOCUMENT, "table.include.list", schema + "\\.fence"));
        SETTINGS.replace("$", schema).lines().forEach(line -> {
            String[] pair = line.split(": ", 2);
            settings.put("documents." + DOCUMENT + "." + pair[0], pair[1]);
        });
        return settings;
    }

    public static Documents expected(Database database, String schema) {
        return Documents.selected(database, "USE " + schema + ";\n" + EXPECTED);
    }

    /** Row changes, some of them in transactions. */
    public String changes(int count) {
        StringBuilder script = new StringBuilder();
        for (int i = 0; i < count; i++) {
            script.append(random.nextInt(4) == 0 ? "BEGIN;" + change() + change() + change() + "COMMIT;" : change());
        }
        return script.toString();
    }

    /** Something that changes rows without row events. */
    public String upheaval() {
        return switch (random.nextInt(5)) {
            case 0 -> "TRUNCATE product_tags;";
            case 1 -> "TRUNCATE items;";
            case 2 ->
                "ALTER TABLE tags DROP label; ALTER TABLE tags ADD label VARCHAR(20) NOT NULL DEFAULT 'was " + number(9)
                        + "';";
            case 3 -> "SET binlog_format = STATEMENT;" + change() + "SET binlog_format = ROW;";
            default -> "SET binlog_row_image = MINIMAL;" + change() + change() + "SET binlog_row_image = FULL;";
        };
    }

    private String change() {
        return switch (random.nextInt(22)) {
            case 0, 1 -> "REPLACE INTO customers VALUES (%s, 'name %d', 0, %s);".formatted(code(), number(99), code());
            case 2 -> "DELETE FROM customers WHERE code = %s;".formatted(code());
            case 3, 4 ->
                "INSERT INTO products VALUES (%d, 'new') ON DUPLICATE KEY UPDATE title = 'title %d';"
                        .formatted(number(6), number(99));
            case 5 -> "DELETE FROM products WHERE id = %d;".formatted(number(12));
            case 6, 7, 8 ->
                "INSERT INTO orders VALUES (%d, %s, 0) ON DUPLICATE KEY UPDATE customer_code = %s, state = %d;"
                        .formatted(number(12), code(), code(), number(4));
            case 9 -> "DELETE FROM orders WHERE id = %d;".formatted(number(24));
            case 10 -> "UPDATE IGNORE orders SET id = %d WHERE id = %d;".formatted(number(12), number(12));
            case 11, 12, 13, 14 ->
                "INSERT IGNORE INTO items VALUES (%d, %d, %d, %d);"
                        .formatted(number(60), number(12), number(6), number(4));
            case 15 -> "UPDATE IGNORE items SET order_id = %d WHERE id %% 10 = %d;".formatted(number(12), number(10));
            case 16 -> "UPDATE items SET quantity = %d WHERE id %% 10 = %d;".formatted(number(4), number(10));
            case 17 -> "DELETE FROM items WHERE id %% 20 = %d;".formatted(number(20));
            case 18 -> "REPLACE INTO tags VALUES (%d, 'tag %d');".formatted(number(5), number(99));
            case 19 -> "DELETE FROM product_tags WHERE tag_id = %d;".formatted(number(10));
            default -> "INSERT IGNORE INTO product_tags VALUES (%d, %d);".formatted(number(6), number(5));
        };
    }

    /** The server takes 'c1' and 'C1' for the same. */
    private String code() {
        return (random.nextBoolean() ? "'c" : "'C") + number(5) + "'";
    }

    private int number(int below) {
        return random.nextInt(below);
    }
}
