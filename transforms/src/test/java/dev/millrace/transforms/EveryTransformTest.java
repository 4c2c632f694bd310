package dev.millrace.transforms;

import static dev.millrace.transforms.Records.KEY;
import static dev.millrace.transforms.Records.STAMP;
import static dev.millrace.transforms.Records.TOPIC;
import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.marker;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.sent;
import static dev.millrace.transforms.Records.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.RegexRouter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource(delimiter = '|', textBlock = """
        RenameFields | renames=a:z
        SelectFields | exclude=a
        SplitList    | fields=a
        ConvertDate  | fields=a;from=epoch_second
        ParseJson    | fields=a
        ToGeoPoint   | latitude=a;longitude=b
        MaskFields   | fields=a
        FilterRows   | condition=row.b > 5
        RiverValues  | lists=a
        EditFields   | steps=[["remove", "a"]]
        Flatten      | tables=
        ToCanal      | tables=
        """)
class EveryTransformTest {
    private static final Struct ROW = struct("{'a': '1', 'b': 2}");

    @Parameter(0)
    String type;

    @Parameter(1)
    String settings;

    private Chain chain(String tables) {
        Map<String, String> all = Chain.map(settings.split(";"));
        all.put("tables", tables);
        return Chain.of(type, all);
    }

    @Test
    void keepsKeyPlaceAndStampAndLeavesItsInputAlone() {
        SourceRecord in = sent(change(Op.UPDATE, ROW, ROW));
        Object before = document(in);
        SourceRecord out = chain("").apply(in);

        assertThat(document(out)).isNotEqualTo(before);
        assertThat(document(in)).isEqualTo(before);
        assertThat(in.headers()).isEmpty();
        assertThat(out.key()).isSameAs(KEY);
        assertThat(out.topic()).isEqualTo(TOPIC);
        assertThat(out.kafkaPartition()).isEqualTo(2);
        assertThat(out.sourceOffset()).isEqualTo(in.sourceOffset());
        assertThat(SeqStamp.of(sent(out))).isEqualTo(STAMP);
    }

    @Test
    void passesTombstones() {
        SourceRecord tombstone = record(null);
        assertThat(chain("").apply(tombstone)).isSameAs(tombstone);
    }

    @Test
    void givesAMarkerTheSchemaOfItsNeighbours() {
        Chain chain = chain("");
        Schema ofDelete = chain.apply(change(Op.DELETE, ROW, null)).valueSchema();
        assertThat(chain.apply(marker(ROW.schema())).valueSchema()).isEqualTo(ofDelete);
    }

    @Test
    void passesMarkersWhateverTheirColumns() {
        for (String columns : List.of("{'a': '1', 'b': 2}", "{}", "{'a': 1, 'z': 2}")) {
            SourceRecord out = sent(chain("").apply(marker(struct(columns).schema())));
            assertThat(Sweep.of(out)).isEqualTo(new Sweep(6, 3));
            assertThat(SeqStamp.of(out)).isEqualTo(STAMP);
            assertThat(out.key()).isSameAs(KEY);
        }
    }

    @Test
    void passesHeartbeats() {
        for (Object value : List.of("beat", struct("{'ts_ms': 1}"))) {
            SourceRecord heartbeat = record(value);
            heartbeat.headers().addString(HeaderNames.HEARTBEAT, "1");
            assertThat(chain("").apply(heartbeat)).isSameAs(heartbeat);
        }
    }

    @Test
    void isLimitedToItsTablesWhateverTheTopic() {
        SourceRecord routed = Chain.of(RegexRouter.class.getName(), "regex=.*", "replacement=all.of.them")
                .apply(change(Op.CREATE, null, ROW));
        assertThat(chain("shop\\.order, of\\.them").apply(routed)).isSameAs(routed);
        assertThat(document(chain("x.y, SHOP\\.ord.*").apply(routed))).isNotEqualTo(document(routed));
    }

    @Test
    void refusesAValueWithoutFields() {
        assertThatThrownBy(() -> chain("").apply(record("{\"a\": \"private\"}")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("neither a struct nor a map")
                .hasMessageNotContaining("private");
    }
}
