package sadvise.cli;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import sadvise.config.Values;
import sadvise.job.InputException;

/** Times as commands take and show them, in the user's own zone. */
final class Times {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private Times() {}

    static String local(Instant time, Clock clock) {
        return LOCAL.format(time.atZone(clock.getZone()));
    }

    /** The start of a date, or so long ago. */
    static Instant since(String option, String text, Clock clock) throws InputException {
        try {
            return text.matches("\\d{4}-.*")
                    ? Values.date(text).atStartOfDay(clock.getZone()).toInstant()
                    : clock.instant().minus(Values.length(text));
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    option + " must be a date such as 2027-01-31 or an age such as 7d, not \"" + text + "\"", e);
        }
    }

    static Duration length(String option, String text) throws InputException {
        try {
            return Values.length(text);
        } catch (IllegalArgumentException e) {
            throw new InputException(option + " " + e.getMessage(), e);
        }
    }
}
