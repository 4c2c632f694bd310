package dev.millrace.transforms;

/** Says what is wrong and never quotes the row. The message lacks its subject, which whoever catches it supplies. */
final class InvalidRowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidRowException(String problem) {
        super(problem, null, false, false);
    }
}
