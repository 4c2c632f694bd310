package dev.millrace.cli.migrate;

/** Logstash does something that Millrace cannot. The import goes on without it, and reports the message. */
final class NotImportableException extends IllegalArgumentException {
    NotImportableException(String why) {
        super(why);
    }
}
