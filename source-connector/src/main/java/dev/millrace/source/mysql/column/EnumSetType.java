package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** ENUM, stored as a label's number from 1, and SET, stored as one bit for each label. */
final class EnumSetType implements ColumnType {
    private final boolean set;
    private final EnumLabels labels;
    /** Each label in UTF-8, or null if the label is in doubt. */
    private final byte[] @Nullable [] names;

    EnumSetType(boolean set, EnumLabels labels) {
        this.set = set;
        this.labels = labels;
        names = new byte[labels.names().size()][];
        for (int place = 0; place < names.length; place++) {
            if (!labels.doubtful().contains(place)) {
                names[place] = labels.names().get(place).getBytes(UTF_8);
            }
        }
    }

    @Override
    public ValueKind kind() {
        return ValueKind.KEYWORD;
    }

    @Override
    public SchemaBuilder schema() {
        return set ? SchemaBuilder.array(ValueKind.KEYWORD.builder().build()) : ValueKind.KEYWORD.builder();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == (set ? BinlogType.SET : BinlogType.ENUM) && storage.size() <= Long.BYTES;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        write(ByteReader.littleEndian(data, at, length), out);
    }

    @Override
    public String select(String column) {
        return labels.areCertain() ? selectNumber(column) : column;
    }

    static String selectNumber(String column) {
        return "CAST(CAST(" + column + " AS UNSIGNED) AS BINARY)";
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        if (labels.areCertain()) {
            write(ValueBytes.parseUnsigned(value), out);
        } else if (!set) {
            Utf8Charset.MB4.write(value, 0, value.length, out);
        } else {
            out.open('[');
            if (value.length > 0) {
                for (String name : Utf8Charset.MB4.text(value, 0, value.length).split(",", -1)) {
                    out.writeString(name);
                }
            }
            out.close(']');
        }
    }

    private void write(long number, ValueWriter out) {
        if (set) {
            out.open('[');
            for (long bits = number; bits != 0; bits &= bits - 1) {
                writeLabel(Long.numberOfTrailingZeros(bits), out);
            }
            out.close(']');
        } else if (number == 0) {
            out.writeString(""); // A lax sql_mode stores 0 for a value that is no label.
        } else {
            writeLabel(number - 1, out);
        }
    }

    private void writeLabel(long place, ValueWriter out) {
        byte[] name = place >= 0 && place < names.length ? names[(int) place] : null;
        // The text of a SET, which is selected if a label is in doubt, cannot show an empty label at its start.
        if (name == null || (set && name.length == 0 && !labels.areCertain())) {
            throw new UnknownLabelException();
        }
        out.writeString(name, 0, name.length);
    }

    /** Labels that are in doubt are selected as text, so no value depends on what they were before. */
    @Override
    public String lookAlikeLabels() {
        String all = String.join("\0", labels.names());
        boolean lookAlike = all.codePoints().anyMatch(letter -> letter == '?' || letter > Character.MAX_VALUE);
        return lookAlike && labels.areCertain() ? all : "";
    }

    /** A row whose label is in doubt is selected by its key, so the key itself cannot be in doubt. */
    @Override
    public @Nullable KeyType asKey() {
        return labels.areCertain() ? new EnumSetKeyType(this, set, labels.distinct()) : null;
    }
}
