package dev.millrace.source.mysql.connection;

import java.lang.reflect.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.mariadb.jdbc.client.DataType;

/**
 * Teaches the JDBC driver MySQL's VECTOR type. The driver otherwise throws on any result that has such a column, even
 * one without rows, and leaves the connection unusable. It has no setting or hook for further types.
 */
public final class DriverVectorSupport {
    private static final int MYSQL_TYPE_VECTOR = 242;
    /** Servers describe a SET column as a string, so no other column of a result has this type. */
    private static final DataType STAND_IN = DataType.SET;

    private DriverVectorSupport() {}

    /** Adds the type to the table of this plugin's copy of the driver, unless that knows it. */
    static void install() {
        try {
            Field field = DataType.class.getDeclaredField("typeMap");
            field.setAccessible(true);
            DataType[] byCode = (DataType[]) field.get(null);
            if (byCode[MYSQL_TYPE_VECTOR] == null) {
                byCode[MYSQL_TYPE_VECTOR] = STAND_IN;
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "The MariaDB driver is not the one that came with Millrace. Install the plugin again.", e);
        }
    }

    /** The name of a result column's type, which is VECTOR for a vector. */
    public static String typeName(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column);
        return name.equals(STAND_IN.name()) ? "VECTOR" : name;
    }
}
