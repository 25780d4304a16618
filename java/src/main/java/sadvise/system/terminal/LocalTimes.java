package sadvise.system.terminal;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import sadvise.job.InputException;
import sadvise.settings.SettingParsers;

/** Times as commands take and show them, in the user's own zone. */
public final class LocalTimes {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    /** An age has a unit, or all three of hours, minutes and seconds. Slurm would read 30, 2025-03 and 14:00 as lengths too. */
    private static final Pattern AGE = Pattern.compile("\\d+ ?[a-z]+|(\\d{1,3}-)?\\d+:\\d+:\\d+");

    private LocalTimes() {}

    public static String local(Instant time, Clock clock) {
        return LOCAL.format(time.atZone(clock.getZone()));
    }

    public static Instant since(String text, Clock clock) throws InputException {
        return since(text, clock.instant(), clock.getZone());
    }

    /** The value of {@code --since}: the start of a date, a time, or so long ago. */
    public static Instant since(String text, Instant now, ZoneId zone) throws InputException {
        return moment("--since", text, now, zone, 0);
    }

    /** The value of {@code --until}: the end of a date, a time, or so long ago. */
    public static Instant until(String text, Instant now, ZoneId zone) throws InputException {
        return moment("--until", text, now, zone, 1);
    }

    public static Duration length(String option, String text) throws InputException {
        if (!AGE.matcher(text).matches()) {
            throw new InputException(option + " needs a length with a unit, such as 14d or 12h, not \"" + text + "\"");
        }
        try {
            return SettingParsers.length(text);
        } catch (IllegalArgumentException e) {
            throw new InputException(option + " " + e.getMessage(), e);
        }
    }

    private static Instant moment(String option, String text, Instant now, ZoneId zone, int daysPastADate)
            throws InputException {
        try {
            if (AGE.matcher(text).matches()) {
                return now.minus(SettingParsers.length(text));
            }
            return text.contains("T")
                    ? LocalDateTime.parse(text).atZone(zone).toInstant()
                    : LocalDate.parse(text)
                            .plusDays(daysPastADate)
                            .atStartOfDay(zone)
                            .toInstant();
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new InputException(
                    option
                            + " must be a date such as 2025-03-01, a time such as 2025-03-01T14:00, or an age such as 30d, not \""
                            + text + "\"",
                    e);
        }
    }
}
