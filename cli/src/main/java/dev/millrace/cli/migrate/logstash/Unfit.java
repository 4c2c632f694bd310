package dev.millrace.cli.migrate.logstash;

/** Something that Logstash does and Millrace cannot. The import goes on without it, and reports the message. */
final class Unfit extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Unfit(String why) {
        super(why);
    }
}
