package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Documents that a SELECT gives: their load beside the bare statement, and how soon they follow their rows. */
final class SelectStage {
    private static final int CHILD_CHANGES = 200;
    private static final int HOT_PER_SECOND = 100;
    private static final int HOT_CHANGES = 15 * HOT_PER_SECOND;

    private static final String SUBQUERIES = """
            SELECT p.id, CONCAT_WS(' ', b.name, p.title) AS title, b.name AS brand, p.note, p.created_at,
              (SELECT MIN(price) FROM offers o WHERE o.product_id = p.id AND o.stock > 0) AS price,
              (SELECT SUM(stock) FROM offers o WHERE o.product_id = p.id) AS stock,
              (SELECT COUNT(*) FROM reviews r WHERE r.product_id = p.id) AS reviews,
              (SELECT JSON_ARRAYAGG(l.label) FROM product_labels pl JOIN labels l ON l.id = pl.label_id
                WHERE pl.product_id = p.id) AS labels
            FROM products p LEFT JOIN brands b ON b.id = p.brand_id""";
    private static final String GROUPED = """
            SELECT p.id, p.title, p.note, o.price, o.offers FROM products p LEFT JOIN (
              SELECT product_id, MIN(price) AS price, JSON_ARRAYAGG(JSON_OBJECT('seller', seller, 'price', price)) AS offers
              FROM offers GROUP BY product_id) o ON o.product_id = p.id""";
    private static final String JOINED =
            "SELECT p.id, p.title, p.note, p.created_at, b.name AS brand FROM products p JOIN brands b ON b.id = p.brand_id";

    private final Rig rig;
    private final Dataset shop;
    private final TopicSet topic;
    private final int products;

    SelectStage(Rig rig) {
        this.rig = rig;
        shop = rig.shop();
        shop.add("selects");
        topic = new TopicSet(rig, List.of(shop.prefix() + ".products"), 1);
        products = shop.rows() / 5;
    }

    void measure() {
        race("subqueries", SUBQUERIES);
        race("a grouped derived table", GROUPED);
        race("one join", JOINED);
        try (Route route = Route.open(rig, Contender.MILLRACE, rig.smallWorker(), "select", topic)) {
            route.fill(source(SUBQUERIES), products);
            rig.report()
                    .note(
                            "a child's change until its SELECT document is readable",
                            childChanges(route, 100, done -> done < CHILD_CHANGES)
                                    .toString());
            rig.report()
                    .note("the same beside a busy root with " + shop.rows() / 2 + " children", besideBusyRoot(route));
        }
    }

    private void race(String kind, String statement) {
        String work = "load of a SELECT with " + kind;
        Contender side = Contender.MILLRACE;
        new Race(rig)
                .run(List.of(
                        new Race.Entry(
                                work,
                                side.source(),
                                side,
                                run -> KafkaStages.load(run, rig.worker(side), source(statement), topic, products)),
                        new Race.Entry(
                                work,
                                "the bare statement",
                                side,
                                run -> rig.time(() -> attempt("stream", () -> stream(statement))))));
    }

    /** Fetches every value, as any client must, and does nothing with it. */
    private long stream(String statement) throws SQLException {
        String overTls =
                shop.database().jdbcUrl() + shop.shape().schema() + "?sslMode=trust"; // As the source connects.
        try (Connection session = DriverManager.getConnection(overTls, Database.USER, Database.PASSWORD);
                Statement query = session.createStatement()) {
            query.setFetchSize(1000);
            long rows = 0;
            for (ResultSet result = query.executeQuery(statement); result.next(); rows++) {
                for (int column = result.getMetaData().getColumnCount(); column > 0; column--) {
                    result.getString(column);
                }
            }
            return rows;
        }
    }

    private Map<String, String> source(String statement) {
        Map<String, String> settings = new HashMap<>(shop.source(Contender.MILLRACE));
        settings.remove("table.include.list");
        return Settings.merge(
                settings,
                Map.of(
                        "documents",
                        "products",
                        "documents.products.database",
                        shop.shape().schema(),
                        "documents.products.sql",
                        statement));
    }

    private Delays childChanges(Route route, int firstStock, IntPredicate goesOn) {
        Delays delays = new Delays();
        for (int change = 0; goesOn.test(change); change++) {
            delays.add(route.delay(
                    shop,
                    "UPDATE shop.offers SET stock = %d WHERE product_id = %d"
                            .formatted(firstStock + change, 2 + change),
                    route.index(),
                    2 + change,
                    "/stock",
                    5 * (firstStock + change)));
        }
        return delays;
    }

    private String besideBusyRoot(Route route) {
        PacedWriter reviews =
                new PacedWriter(shop, "INSERT INTO shop.reviews (product_id) VALUES (1)", HOT_PER_SECOND, HOT_CHANGES);
        Delays others = childChanges(route, 1000, done -> !reviews.isDone());
        route.waiting()
                .until(
                        "the root's last change is in the index",
                        () -> route.index().source(1).path("reviews").asInt() == shop.rows() / 2 + HOT_CHANGES);
        return Report.format(
                "%s, at %.0f changes/s; its document has %d bytes",
                others, reviews.rate(), route.index().source(1).toString().length());
    }
}
