package dev.millrace.source.mysql.column;

import java.nio.charset.Charset;

/** UCS-2, UTF-16 and UTF-32, whose units have two or four bytes. */
record WideEncoding(String name, int unit, Charset charset, boolean hasPairs, boolean littleEndian)
        implements Encoding {
    WideEncoding(String name, int unit, Charset charset) {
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
        return width < unit ? REPLACEMENT : Encoding.scalarOrReplacement(unitAt(data, at));
    }

    private int unitAt(byte[] data, int at) {
        return (int) (littleEndian ? Bytes.littleEndian(data, at, unit) : Bytes.bigEndian(data, at, unit));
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
