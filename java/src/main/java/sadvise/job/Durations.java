package sadvise.job;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's notation for a length of time. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,10})(?::(\\d{1,10}))?(?::(\\d{1,10}))?|(\\d{1,9})-");

    private Durations() {}

    /** Reads the forms of {@code --time}, where one part is minutes and two are minutes and seconds. */
    public static Optional<Duration> parse(String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            return Optional.empty();
        }
        if (match.group(5) != null) {
            return Optional.of(Duration.ofDays(number(match, 5)));
        }
        if (match.group(1) == null && match.group(4) == null) {
            return Optional.of(Duration.ofMinutes(number(match, 2)).plusSeconds(number(match, 3)));
        }
        return Optional.of(Duration.ofDays(number(match, 1))
                .plusHours(number(match, 2))
                .plusMinutes(number(match, 3))
                .plusSeconds(number(match, 4)));
    }

    /** Writes {@code [D-]H:MM:SS}, which sbatch reads back and nobody mistakes for minutes. */
    public static String format(Duration length) {
        String rest = ":" + twoDigits(length.toMinutesPart()) + ":" + twoDigits(length.toSecondsPart());
        return length.toDays() > 0
                ? length.toDays() + "-" + twoDigits(length.toHoursPart()) + rest
                : length.toHoursPart() + rest;
    }

    private static long number(Matcher match, int group) {
        return match.group(group) == null ? 0 : Long.parseLong(match.group(group));
    }

    private static String twoDigits(int value) {
        return (value < 10 ? "0" : "") + value;
    }
}
