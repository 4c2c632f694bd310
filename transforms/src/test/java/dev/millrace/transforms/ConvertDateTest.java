package dev.millrace.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertDateTest {
    private static Chain from(String formats, String zone) {
        return Chain.of("ConvertDate", "fields=v", "from=" + formats, "timezone=" + zone, "on.invalid.value=null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            epoch_second              | +08:00        | 0                             | 1970-01-01T00:00:00Z
            epoch_second              | UTC           | 4294967295                    | 2106-02-07T06:28:15Z
            epoch_second              | UTC           | -1.5                          | 1969-12-31T23:59:58.500Z
            epoch_micro               | UTC           | -1                            | 1969-12-31T23:59:59.999999Z
            epoch_second              | UTC           | 253402300799                  | 9999-12-31T23:59:59Z
            epoch_second              | UTC           | 253402300800                  |
            epoch_second              | UTC           | -62167219201                  |
            epoch_second, epoch_milli | UTC           | 1700000000123                 | 2023-11-14T22:13:20.123Z
            epoch_micro               | UTC           | 18446744073709551615          |
            epoch_second              | UTC           | 1e999999999                   |
            iso8601                   | Asia/Shanghai | 2024-05-06T07:08              | 2024-05-05T23:08:00Z
            iso8601                   | Asia/Shanghai | 2024-05-06t07:08:09.123456z   | 2024-05-06T07:08:09.123456Z
            iso8601                   | UTC           | 2024-05-06T07:08:09+0530      | 2024-05-06T01:38:09Z
            iso8601                   | UTC           | 2024-05-06 07:08:09-05:30     | 2024-05-06T12:38:09Z
            iso8601                   | UTC           | 2024-05-06T07:08:09+05        | 2024-05-06T02:08:09Z
            iso8601                   | Europe/Berlin | 2024-03-31T02:30:00           | 2024-03-31T01:30:00Z
            iso8601                   | Europe/Berlin | 2024-10-27T02:30:00           | 2024-10-27T00:30:00Z
            iso8601                   | UTC           | 2023-02-29                    |
            iso8601                   | UTC           | 0000-00-00 00:00:00           |
            iso8601                   | UTC           | 2024-05-06 and more           |
            yyyy-MM-dd                | UTC           | 2023-02-29                    |
            YYYY-MM-dd                | UTC           | 2024-12-30                    | 2024-12-30T00:00:00Z
            'Y'yyyy-MM                | UTC           | Y2024-05                      | 2024-05-01T00:00:00Z
            yyyy                      | -01:00        | 2024                          | 2024-01-01T01:00:00Z
            yyyyMMddHH                | UTC           | 2024050607                    | 2024-05-06T07:00:00Z
            yyyyMMddHHmmssSSS         | UTC           | 20240506070809120             | 2024-05-06T07:08:09.120Z
            d MMM yy h:mm a           | UTC           | 6 MAY 24 7:08 pm              | 2024-05-06T19:08:00Z
            yyyy-MM-dd[ HH:mm]        | UTC           | 2024-05-06                    | 2024-05-06T00:00:00Z
            yyyy-MM-dd HH:mm VV       | UTC           | 2024-05-06 07:08 Asia/Tokyo   | 2024-05-05T22:08:00Z
            yyyy-MM-dd HH:mm z        | UTC           | 2024-10-27 02:30 CEST         | 2024-10-27T00:30:00Z
            yyyy-MM-dd HH:mm:ss','SSS | UTC           | 2024-05-06 07:08:09,120       | 2024-05-06T07:08:09.120Z
            """)
    void reads(String formats, String zone, String text, String instant) {
        assertThat(from(formats, zone).column(SchemaBuilder.string(), text)).isEqualTo(instant);
    }

    @Test
    void readsColumnsOfEveryFittingKind() {
        Chain seconds = from("epoch_second", "UTC");
        assertThat(List.of(
                        seconds.column(SchemaBuilder.int16(), (short) 60),
                        seconds.column(SchemaBuilder.float64(), 60.0),
                        seconds.column(ValueKind.UINT64.builder(), "60"),
                        seconds.column(Decimal.builder(1), new BigDecimal("60.0")),
                        seconds.column(Timestamp.builder(), new Date(60_000))))
                .containsOnly("1970-01-01T00:01:00Z");
        assertThat(from("yyyyMMdd", "UTC").column(SchemaBuilder.int32(), 20240506))
                .isEqualTo("2024-05-06T00:00:00Z");
        assertThat(seconds.column(SchemaBuilder.int64(), Long.MIN_VALUE)).isNull();
        assertThat(seconds.column(SchemaBuilder.bool(), true)).isNull();
        seconds.assertShapes("{'v': ['0', 'x', null]}", "{'v': ['1970-01-01T00:00:00Z', null, null]}");
    }

    @Test
    void blankTextIsNullAndNoError() {
        assertThat(Chain.of("ConvertDate", "fields=v", "from=iso8601").column(SchemaBuilder.string(), " "))
                .isNull();
    }

    @Test
    void readsNamesInTheConfiguredLanguage() {
        Chain german = Chain.of("ConvertDate", "fields=v", "from=d. MMMM yyyy", "locale=de_DE");
        assertThat(german.column(SchemaBuilder.string(), "6. März 2024")).isEqualTo("2024-03-06T00:00:00Z");
    }

    @Test
    void theJvmsZoneAndLocaleDoNotMatter() {
        TimeZone zone = TimeZone.getDefault();
        Locale locale = Locale.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
        Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
        try {
            Chain.of("ConvertDate", "fields=ID", "from=EPOCH_MILLI, ISO8601, d MMMM yyyy", "on.invalid.value=FAIL")
                    .assertShapes("{'id': '6 April 2024'}", "{'id': '2024-04-06T00:00:00Z'}");
        } finally {
            TimeZone.setDefault(zone);
            Locale.setDefault(locale);
        }
    }

    @Test
    void everyInstantComesBackFromEveryFormat() {
        Random random = new Random(1_700_000_000);
        Chain micros = from("epoch_micro", "UTC");
        Chain others = from("iso8601, epoch_second", "Asia/Kathmandu");
        for (int round = 0; round < 3_000; round++) {
            long unit = List.of(1L, 1_000L, 1_000_000L).get(round % 3);
            long count = random.nextLong(-62_167_000_000_000_000L, 253_402_000_000_000_000L) / unit * unit;
            Instant instant = Instant.EPOCH.plusSeconds(count / 1_000_000).plusNanos(count % 1_000_000 * 1_000);
            String offset = instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)))
                    .toString();
            assertThat(List.of(
                            micros.column(SchemaBuilder.int64(), count),
                            micros.column(SchemaBuilder.string(), Long.toString(count)),
                            others.column(
                                    ValueKind.DECIMAL.builder(),
                                    BigDecimal.valueOf(count, 6).toPlainString()),
                            others.column(SchemaBuilder.string(), offset)))
                    .containsOnly(instant.toString());
        }
    }
}
