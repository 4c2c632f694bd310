package dev.millrace.source.poll.engine;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.millrace.core.SettingParsers;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Says when the next poll is due. */
interface PollSchedule {
    long millisUntilNext(Instant now);

    /**
     * Parses five cron fields, or six with the seconds first, and then perhaps a time zone.
     *
     * @throws IllegalArgumentException if the text is not of that form, or names a time that never comes
     */
    static PollSchedule cron(String text) {
        List<String> fields = new ArrayList<>(List.of(text.strip().split("\\s+", -1)));
        String last = fields.get(fields.size() - 1);
        boolean hasZone = last.matches("[+-]\\d\\d:\\d\\d")
                || ZoneId.getAvailableZoneIds().stream().anyMatch(last::equalsIgnoreCase);
        ZoneId zone = hasZone ? SettingParsers.zone(fields.remove(fields.size() - 1)) : ZoneOffset.UTC;
        CronType dialect = fields.size() == 6 ? CronType.SPRING53 : CronType.UNIX;
        ExecutionTime times = ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect))
                .parse(String.join(" ", fields).toUpperCase(Locale.ROOT)));
        PollSchedule schedule = now -> times.nextExecution(now.atZone(zone))
                .map(next -> Duration.between(now, next).toMillis() + 1)
                .orElseThrow(() -> new IllegalArgumentException("That time never comes."));
        schedule.millisUntilNext(Instant.now());
        return schedule;
    }
}
