package dev.millrace.bench;

import java.util.List;
import java.util.Map;

/** The joined documents of {@code joins.sql}, and the table {@code pulse} beside them. */
record Purchases(Rig rig, Dataset shop) {
    static Purchases in(Rig rig) {
        rig.shop().add("joins");
        return new Purchases(rig, rig.shop());
    }

    int count() {
        return shop.rows() / 10;
    }

    TopicSet topic() {
        return new TopicSet(rig, List.of(shop.prefix() + ".purchases"), 1);
    }

    Map<String, String> source() {
        return Settings.merge(
                shop.source(Contender.MILLRACE, "pulse"),
                Map.of(
                        "documents", "purchases",
                        "documents.purchases.table", "shop.purchases",
                        "documents.purchases.embed.customer.table", "shop.customers",
                        "documents.purchases.embed.customer.on", "customer_id = id",
                        "documents.purchases.embed.items.table", "shop.items",
                        "documents.purchases.embed.items.on", "id = order_id"));
    }
}
