package dev.millrace.transforms;

/** Says what is wrong with a row, and never quotes it. {@link RowTransform} adds which row it is. */
final class InvalidRowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidRowException(String problem) {
        super(problem, null, false, false);
    }
}
