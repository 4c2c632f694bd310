package dev.millrace.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.DocumentAddress;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Utils;

/** Writes the names of tables and indices as numbers, since a scan has an entry for every row and every document. */
final class DifferenceCodec implements Spool.Codec<Difference> {
    private static final List<DifferenceKind> KINDS = List.of(DifferenceKind.values());

    private final Map<String, Integer> numbers = new ConcurrentHashMap<>();
    private final List<String> names = Collections.synchronizedList(new ArrayList<>());

    @Override
    public void write(Difference value, DataOutput out) throws IOException {
        out.writeByte(KINDS.indexOf(value.kind()));
        out.writeInt(number(value.table()));
        writeText(value.key(), out);
        out.writeInt(number(value.address().index()));
        writeText(value.address().id(), out);
        writeText(Objects.toString(value.address().routing(), ""), out);
        out.writeLong(value.version());
        out.writeInt(value.details().size());
        for (String detail : value.details()) {
            writeText(detail, out);
        }
    }

    @Override
    public Difference read(ByteBuffer in) {
        DifferenceKind kind = KINDS.get(in.get());
        String table = names.get(in.getInt());
        String key = text(in);
        String index = names.get(in.getInt());
        String id = text(in);
        String routing = text(in);
        long version = in.getLong();
        List<String> details = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            details.add(text(in));
        }
        return new Difference(
                kind, table, key, new DocumentAddress(index, id, routing.isEmpty() ? null : routing), version, details);
    }

    private int number(String name) {
        Integer known = numbers.get(name);
        return known != null ? known : numbers.computeIfAbsent(name, this::register);
    }

    private synchronized int register(String name) {
        names.add(name);
        return names.size() - 1;
    }

    private static void writeText(String text, DataOutput out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String text(ByteBuffer in) {
        return Utils.utf8(Utils.readBytes(in, in.getInt()));
    }
}
