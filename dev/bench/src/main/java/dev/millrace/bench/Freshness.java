package dev.millrace.bench;

import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** How soon joined documents follow their rows into the index. */
final class Freshness {
    private static final int CHILD_CHANGES = 200;
    private static final int HOT_PER_SECOND = 300;
    private static final int HOT_CHANGES = 10 * HOT_PER_SECOND;
    private static final String RENAMED = "{\"match\": {\"customer.name\": \"renamed\"}}";

    private final Rig rig;
    private final Purchases purchases;
    private final Dataset shop;
    private final Route route;
    private final Index index;
    private final Wait wait;
    private int pulses;

    Freshness(Rig rig) {
        this.rig = rig;
        this.purchases = Purchases.in(rig);
        this.shop = rig.shop();
        TopicSet topics = new TopicSet(rig, List.of(purchases.topic().names().get(0), shop.topic("pulse")), 1);
        this.route = Route.open(rig, Contender.MILLRACE, rig.smallWorker(), "fresh", topics);
        this.index = route.index();
        this.wait = route.waiting();
    }

    void measure() {
        try (route) {
            shop.run("SET sql_log_bin = 0; UPDATE purchases SET customer_id = 1, qty = 0");
            route.fill(purchases.source(), purchases.count());
            pulse();
            note("renaming the customer of " + purchases.count() + " orders", "rename", this::rename);
            note("a busy root's staleness", "busy-root", this::busyRoot);
            note("a child's change until readable by id", "child", this::childChanges);
            index.verify(shop, "purchases_documents", 1);
        }
    }

    private void note(String what, String profile, Supplier<String> figure) {
        rig.report().note(what, rig.observe(rig.smallWorker(), profile, figure));
    }

    private String rename() {
        Delays others = new Delays();
        long before = index.writes();
        shop.database().run("UPDATE shop.customers SET name = 'renamed' WHERE id = 1");
        long committed = System.nanoTime();
        wait.every(Duration.ofMillis(100)).until("every order has the new name", () -> {
            others.add(pulse());
            return index.writes() - before >= purchases.count()
                    && rig.search().count(index.name(), RENAMED) == purchases.count();
        });
        return String.format(
                Locale.ROOT,
                "%.1f s; another table's writes meanwhile: %s",
                (System.nanoTime() - committed) / 1e9,
                others);
    }

    /** Staleness is the age of the oldest change that the document does not show yet. */
    private String busyRoot() {
        PacedWriter writer = new PacedWriter(
                shop, "UPDATE shop.purchases SET qty = qty + 1 WHERE id = 1", HOT_PER_SECOND, HOT_CHANGES);
        List<Long> commits = writer.commits;
        Delays staleness = new Delays();
        wait.every(Duration.ofMillis(20)).until("the root's last change is in the index", () -> {
            boolean written = writer.isDone();
            int shown = index.source(1).path("qty").asInt();
            boolean behind = shown < commits.size();
            staleness.add(behind ? System.nanoTime() - commits.get(shown) : 0);
            return written && !behind;
        });
        return String.format(Locale.ROOT, "%s, at %.0f changes/s", staleness, writer.rate());
    }

    private String childChanges() {
        Delays delays = new Delays();
        for (int change = 0; change < CHILD_CHANGES; change++) {
            int order = 1 + change % purchases.count();
            int quantity = 100 + change;
            String sql = "UPDATE shop.items SET quantity = %d WHERE order_id = %d ORDER BY id LIMIT 1";
            delays.add(route.delay(shop, sql.formatted(quantity, order), index, order, "/items/0/quantity", quantity));
        }
        return delays.toString();
    }

    private long pulse() {
        pulses++;
        return route.delay(
                shop, "UPDATE shop.pulse SET beat = " + pulses, route.indices().get(1), 1, "/beat", pulses);
    }
}
