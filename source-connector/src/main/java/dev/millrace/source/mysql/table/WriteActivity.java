package dev.millrace.source.mysql.table;

/**
 * The catalog's signs of writes to a table, whether or not they were logged.
 *
 * @param updateTime changes with a commit, but counts only whole seconds
 * @param isRecent whether a further commit could still have the same {@code updateTime}
 * @param estimatedRows moves before a long transaction commits
 */
public record WriteActivity(String updateTime, boolean isRecent, long estimatedRows) {
    public boolean mayPrecedeCommitIn(WriteActivity later) {
        return isRecent || !updateTime.equals(later.updateTime);
    }
}
