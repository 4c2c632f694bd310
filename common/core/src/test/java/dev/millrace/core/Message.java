package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.storage.Converter;

/** A value on the wire. */
record Message(byte[] types, byte[] body) {
    static Message of(Converter converter, Schema schema, Object value) {
        RecordHeaders headers = new RecordHeaders();
        byte[] body = converter.fromConnectData("t", headers, schema, value);
        return new Message(
                schema == null
                        ? null
                        : headers.lastHeader(HeaderNames.VALUE_TYPES).value(),
                body);
    }

    static Message of(Schema schema, String json) {
        return new Message(schema == null ? null : TypesHeader.write(schema), json.getBytes(UTF_8));
    }

    SchemaAndValue readBy(Converter converter) {
        return converter.toConnectData("t", new RecordHeaders().add(HeaderNames.VALUE_TYPES, types), body);
    }

    String json() {
        return new String(body, UTF_8);
    }
}
