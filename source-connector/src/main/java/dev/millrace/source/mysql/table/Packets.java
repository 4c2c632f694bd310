package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.mysql.column.ValueBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;

/** The parts that table maps and rows events are made of. */
final class Packets {
    private Packets() {}

    /** A length-encoded integer. */
    static long number(ByteBuffer in) {
        int first = Byte.toUnsignedInt(in.get());
        return switch (first) {
            case 252 -> fixed(in, 2);
            case 253 -> fixed(in, 3);
            case 254 -> fixed(in, 8);
            default -> first;
        };
    }

    static long fixed(ByteBuffer in, int bytes) {
        ByteBuffer number = take(in, bytes);
        return ValueBytes.littleEndian(number.array(), number.arrayOffset(), bytes);
    }

    /** Moves past the next bytes, and gives a view of them. */
    static ByteBuffer take(ByteBuffer in, long length) {
        ValueBytes.require(length >= 0 && length <= in.remaining(), "it is cut short");
        ByteBuffer part = in.slice(in.position(), (int) length).order(ByteOrder.LITTLE_ENDIAN);
        in.position(in.position() + (int) length);
        return part;
    }

    /** Text that follows its length. */
    static String text(ByteBuffer in) {
        ByteBuffer text = take(in, number(in));
        return new String(text.array(), text.arrayOffset(), text.limit(), UTF_8);
    }

    static BitSet bits(ByteBuffer in, int count) {
        return BitSet.valueOf(take(in, (count + 7) / 8)).get(0, count);
    }
}
