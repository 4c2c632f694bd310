package dev.millrace.source.mysql.column;

import dev.millrace.source.mysql.connection.ByteReader;
import java.nio.charset.Charset;

/** UCS-2, UTF-16 and UTF-32, whose units have two or four bytes. */
record WideCharset(String name, int unit, Charset charset, boolean hasPairs, boolean littleEndian)
        implements MySqlCharset {
    WideCharset(String name, int unit, Charset charset) {
        this(name, unit, charset, name.startsWith("utf16"), name.endsWith("le"));
    }

    @Override
    public int width(byte[] data, int at, int end) {
        boolean pair = hasPairs
                && end - at >= 4
                && Character.isSurrogatePair((char) unitAt(data, at), (char) unitAt(data, at + 2));
        return pair ? 4 : Math.min(unit, end - at);
    }

    @Override
    public int decode(byte[] data, int at, int width) {
        if (width > unit) {
            return Character.toCodePoint((char) unitAt(data, at), (char) unitAt(data, at + 2));
        }
        return width < unit ? REPLACEMENT : MySqlCharset.scalarOrReplacement(unitAt(data, at));
    }

    private int unitAt(byte[] data, int at) {
        return (int) (littleEndian ? ByteReader.littleEndian(data, at, unit) : ValueBytes.bigEndian(data, at, unit));
    }

    @Override
    public byte[] encode(int character) {
        return Character.toString(character).getBytes(charset);
    }

    @Override
    public boolean isPlainAscii(byte[] data, int at, int length) {
        return false;
    }
}
