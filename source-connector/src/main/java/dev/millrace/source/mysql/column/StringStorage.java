package dev.millrace.source.mysql.column;

/** How a column of text or bytes is stored: at a fixed or a varying length, or as a blob. */
record StringStorage(int code, long octets) {
    static StringStorage of(ColumnDeclaration column) {
        boolean compressed = column.columnType().contains("COMPRESSED");
        int code =
                switch (column.dataType()) {
                    case "char", "binary" -> BinlogType.CHAR;
                    case "varchar", "varbinary" -> compressed ? BinlogType.COMPRESSED_VARCHAR : BinlogType.VARCHAR;
                    default -> compressed ? BinlogType.COMPRESSED_BLOB : BinlogType.BLOB;
                };
        return new StringStorage(code, column.octets());
    }

    boolean isBlob() {
        return code == BinlogType.BLOB || code == BinlogType.COMPRESSED_BLOB;
    }

    boolean fitsNarrower(BinlogType storage) {
        return storage.code() == code && storage.size() <= octets;
    }

    boolean fits(BinlogType storage) {
        if (storage.code() != code) {
            return false;
        }
        if (isBlob()) {
            return storage.size() == (Long.SIZE - Long.numberOfLeadingZeros(octets) + 7) / 8;
        }
        return storage.size() == octets || (storage.isCompressed() && storage.size() == octets + 1);
    }
}
