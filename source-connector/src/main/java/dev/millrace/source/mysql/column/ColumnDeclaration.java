package dev.millrace.source.mysql.column;

/**
 * A column as the catalog declares it.
 *
 * @param dataType the bare type, such as {@code int}
 * @param columnType the whole type, such as {@code int(10) unsigned}
 * @param charset {@code binary} where there is none
 * @param octets a string's greatest length in bytes
 * @param precision the digits of a DECIMAL, or the bits of a BIT
 * @param scale the digits after the point, in a number or in a time
 * @param srid empty unless the server holds all values to one
 * @param checkedJson whether MariaDB checks the column with {@code json_valid}
 */
public record ColumnDeclaration(
        String name,
        String dataType,
        String columnType,
        String charset,
        long octets,
        int precision,
        int scale,
        String srid,
        boolean checkedJson) {
    public ColumnDeclaration withName(String other) {
        return new ColumnDeclaration(other, dataType, columnType, charset, octets, precision, scale, srid, checkedJson);
    }

    public boolean isUnsigned() {
        return columnType.contains(" unsigned");
    }

    /** Whether one value can weigh more than a typical row. */
    public boolean mayBeLong() {
        return octets > 255 || dataType.equals("json") || GeometryType.NAMES.contains(dataType);
    }
}
