package dev.millrace.elasticsearch.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Search;
import org.junit.jupiter.api.Test;

class SecuredSourceIT {
    private static final String ROLE =
            "{\"indices\": [{\"names\": [\"books*\"], \"privileges\": [\"read\", \"view_index_metadata\"]},"
                    + " {\"names\": [\"*-full\"], \"privileges\": [\"read\", \"view_index_metadata\", \"monitor\", \"maintenance\"]}]}";

    @Test
    void thePrivilegesThatTheManualNamesSufficeOverTls() {
        try (Search search = Search.startSecured(Search.Kind.ES8, ROLE);
                Library library = new Library(search, "")) {
            library.put("1?refresh", "{\"at\": 1}");
            library.source.set("connection.username", Search.LIMITED_USER, "connection.password", Search.PASSWORD);
            assertThat(library.source.problems()).containsOnlyKeys("elastic.https.ssl.truststore.location");
            library.source.set(
                    "elastic.https.ssl.truststore.location", Certificates.pem().toString());

            assertThat(library.source.problems().get("indices")).contains("monitor and maintenance", "tracking.field");
            library.source.start();
            library.source.pollUntil("it is reported", () -> library.metrics().getTroubledTableCount() == 1);
            assertThat(library.metrics().getTroubledTables().get(library.index)).contains("monitor and maintenance");

            assertThat(library.source.set("tracking.field", "at").problems()).isEmpty();
            library.source.start();
            library.mirror();

            library.create("notes-full");
            library.send("PUT", "/notes-full/_doc/1", "{}");
            assertThat(library.source
                            .set("tracking.field", "", "indices", "notes-*")
                            .problems())
                    .isEmpty();
            library.source.start();
            library.mirror("notes-full");

            keepsTheDocumentsOfAMissingIndex(library, "notes-full");
        }
    }

    /** The role has no cluster privilege, so a deleted index looks the same as an address that leads elsewhere. */
    private static void keepsTheDocumentsOfAMissingIndex(Library library, String index) {
        library.send("DELETE", "/" + index, "");
        library.source.pollUntil(
                "it is held",
                () -> library.metrics()
                        .getTroubledTables()
                        .getOrDefault(index, "")
                        .startsWith("missing"));
        assertThat(library.source.documents(index).byId()).containsOnlyKeys("1");

        library.source.storeOffsets();
        library.source.set("reread.tables", index).start();
        library.source.pollUntil(
                "it is swept", () -> library.source.documents(index).byId().isEmpty());
    }
}
