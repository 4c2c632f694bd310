package dev.millrace.source.mysql.connection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.util.log.Loggers;

/** Makes two changes for which the JDBC driver has no setting. They reach only this plugin's copy of the driver. */
public final class DriverPatches {
    private static final int MYSQL_TYPE_VECTOR = 242;
    /** Servers describe a SET column as a string, so this type is free to stand for VECTOR. */
    private static final DataType VECTOR_STAND_IN = DataType.SET;

    private DriverPatches() {}

    static void install() {
        try {
            // The driver logs keys at DEBUG and the password at TRACE. Its only switch is a JVM-wide property.
            Constructor<?> silent =
                    Class.forName(Loggers.class.getName() + "$NoLoggerFactory").getDeclaredConstructor();
            silent.setAccessible(true);
            staticField(Loggers.class, "LOGGER_FACTORY").set(null, silent.newInstance());

            // The driver throws on any result with a VECTOR column, and leaves the connection unusable.
            DataType[] byCode =
                    (DataType[]) staticField(DataType.class, "typeMap").get(null);
            if (byCode[MYSQL_TYPE_VECTOR] == null) {
                byCode[MYSQL_TYPE_VECTOR] = VECTOR_STAND_IN;
            }
        } catch (ReflectiveOperationException e) {
            throw otherDriver(e);
        }
    }

    static IllegalStateException otherDriver(ReflectiveOperationException cause) {
        return new IllegalStateException(
                "The MariaDB driver is not the one that came with Millrace. Install the plugin again.", cause);
    }

    /** Returns the name of a result column's type, which is VECTOR for a vector. */
    public static String typeName(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column);
        return name.equals(VECTOR_STAND_IN.name()) ? "VECTOR" : name;
    }

    private static Field staticField(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
