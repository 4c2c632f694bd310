package dev.millrace.transforms.value;

/** Says what is wrong, without quoting the row. The message ends a sentence that begins with "the row" or a field. */
public final class InvalidRowException extends RuntimeException {
    public InvalidRowException(String problem) {
        super(problem, null, false, false);
    }
}
