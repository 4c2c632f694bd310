package dev.millrace.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.DocumentAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the names of tables and indices as numbers, since a scan has an entry for every row and every document. */
final class DifferenceCodec implements Spool.Codec<Difference> {
    private static final List<DifferenceKind> KINDS = List.of(DifferenceKind.values());
    private static final int FIXED_BYTES = 40;
    private static final int MAX_BYTES_PER_CHAR = 3;

    private final Map<String, Integer> numbers = new ConcurrentHashMap<>();
    private final List<String> names = new ArrayList<>();

    @Override
    public int maxBytes(Difference value) {
        DocumentAddress address = value.address();
        int chars = value.key().length()
                + address.id().length()
                + Objects.toString(address.routing(), "").length();
        for (String detail : value.details()) {
            chars += detail.length() + Integer.BYTES;
        }
        return FIXED_BYTES + MAX_BYTES_PER_CHAR * chars;
    }

    @Override
    public void write(Difference value, ByteBuffer out) {
        out.put((byte) KINDS.indexOf(value.kind())).putInt(number(value.table()));
        putText(value.key(), out);
        out.putInt(number(value.address().index()));
        putText(value.address().id(), out);
        putText(Objects.toString(value.address().routing(), ""), out);
        out.putLong(value.version()).putInt(value.details().size());
        for (String detail : value.details()) {
            putText(detail, out);
        }
    }

    @Override
    public Difference read(ByteBuffer in) {
        DifferenceKind kind = KINDS.get(in.get());
        String table = name(in.getInt());
        String key = text(in);
        String index = name(in.getInt());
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

    private synchronized String name(int number) {
        return names.get(number);
    }

    private static void putText(String text, ByteBuffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putInt(bytes.length).put(bytes);
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
