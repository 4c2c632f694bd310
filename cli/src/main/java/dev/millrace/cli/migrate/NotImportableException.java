package dev.millrace.cli.migrate;

/** Logstash does something that Millrace cannot. The import goes on without it, and reports the message. */
final class NotImportableException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    NotImportableException(String why) {
        super(why);
    }
}
