package dev.millrace.source.poll.engine;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** When to poll. */
interface PollSchedule {
    long millisUntilNext(Instant now);

    static PollSchedule every(long millis) {
        return now -> millis;
    }

    /**
     * Five fields, or six with the seconds first, and then perhaps a zone.
     *
     * @throws IllegalArgumentException if it is no such text, or names a time that never comes
     */
    static PollSchedule cron(String text) {
        List<String> fields = new ArrayList<>(List.of(text.strip().split("\\s+", -1)));
        Optional<ZoneId> named = zone(fields.get(fields.size() - 1));
        named.ifPresent(unused -> fields.remove(fields.size() - 1));
        ZoneId zone = named.orElse(ZoneOffset.UTC);
        CronType dialect = fields.size() == 6 ? CronType.SPRING53 : CronType.UNIX;
        ExecutionTime times = ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect))
                .parse(String.join(" ", fields).toUpperCase(Locale.ROOT)));
        PollSchedule schedule = now -> times.nextExecution(now.atZone(zone))
                .map(next -> Duration.between(now, next).toMillis() + 1)
                .orElseThrow(() -> new IllegalArgumentException("That time never comes."));
        schedule.millisUntilNext(Instant.now());
        return schedule;
    }

    private static Optional<ZoneId> zone(String name) {
        try {
            return name.matches("[+-]\\d\\d:\\d\\d")
                    ? Optional.of(ZoneOffset.of(name))
                    : ZoneId.getAvailableZoneIds().stream()
                            .filter(name::equalsIgnoreCase)
                            .findAny()
                            .map(ZoneId::of);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(name + " is not a zone.", e);
        }
    }
}
