package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;

/** A foreign key; {@code columns} of the child match {@code parentColumns} by position. */
public record ForeignKey(
        TableId child,
        List<String> columns,
        TableId parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {
    /** What happens to a child row when its parent changes. */
    public enum Action {
        /** RESTRICT, NO ACTION, and SET DEFAULT, which InnoDB treats as they are. */
        NONE,
        CASCADE,
        SET_NULL
    }
}
