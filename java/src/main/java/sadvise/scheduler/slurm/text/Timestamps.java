package sadvise.scheduler.slurm.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates and times as Slurm prints them, or as a spreadsheet rewrites them. One without a zone is UTC. */
public final class Timestamps {
    private static final String TIME =
            "[T -](?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,]\\d{1,9})?)? ?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d)?)?";
    private static final List<Pattern> DATES = Stream.of(
                    "(?<year>\\d{4})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)",
                    "(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d{4})",
                    "(?<day>\\d\\d?)[ -](?<month>[A-Za-z]{3})[ -](?<year>\\d{4})")
            .map(date -> Pattern.compile(date + TIME))
            .toList();
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    /** A spreadsheet's count of days, for the years from 1982 to 2091. */
    private static final Pattern SERIAL = Pattern.compile("[3-6]\\d{4}(?:[.,]\\d{1,15})?");

    private static final int SERIAL_OF_EPOCH = 25_569;

    private Timestamps() {}

    /** Null for anything else, and for a date such as 03/04/2025, whose order is in doubt. */
    public static @Nullable Instant parse(String text) {
        int length = text.length();
        // Every form starts with a digit, unlike the Unknown and None of a job that waits or runs.
        if (length == 0 || !Character.isDigit(text.charAt(0))) {
            return null;
        }
        long epochSecond = length == 9 || length == 10 ? SlurmValues.digits(text, 0, length) : -1;
        if (epochSecond >= 0) {
            return Instant.ofEpochSecond(epochSecond);
        }
        try {
            if (length == 19 && text.charAt(4) == '-' && text.charAt(10) == 'T' && part(text, 0, 4) > 0) {
                return LocalDateTime.of(
                                part(text, 0, 4),
                                part(text, 5, 7),
                                part(text, 8, 10),
                                part(text, 11, 13),
                                part(text, 14, 16),
                                part(text, 17, 19))
                        .toInstant(ZoneOffset.UTC);
            }
            if (SERIAL.matcher(text).matches()) {
                return Instant.ofEpochSecond(
                        Math.round((Double.parseDouble(text.replace(',', '.')) - SERIAL_OF_EPOCH) * 86_400));
            }
            return DATES.stream()
                    .map(form -> form.matcher(text))
                    .filter(Matcher::matches)
                    .findFirst()
                    .map(Timestamps::of)
                    .orElse(null);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static Instant of(Matcher date) {
        String month = date.group("month");
        return LocalDateTime.of(
                        part(date, "year"),
                        month.length() < 3 ? part(date, "month") : MONTHS.indexOf(month.toLowerCase(Locale.ROOT)) + 1,
                        part(date, "day"),
                        part(date, "hour"),
                        part(date, "minute"),
                        part(date, "second"))
                .toInstant(date.group("zone") == null ? ZoneOffset.UTC : ZoneOffset.of(date.group("zone")));
    }

    private static int part(String text, int from, int to) {
        return (int) SlurmValues.digits(text, from, to);
    }

    private static int part(Matcher date, String name) {
        return date.group(name) == null ? 0 : Integer.parseInt(date.group(name));
    }
}
