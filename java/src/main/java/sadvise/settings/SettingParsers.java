package sadvise.settings;

import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.rule.RuleNames;

/** Readers of config values. Each takes a value as text, and throws a cause that completes "KEY ...". */
public final class SettingParsers {
    private static final Pattern AMOUNT =
            Pattern.compile("(\\d+(?:\\.\\d+)?) ?([KMGT])(?:i?B)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern PERIOD =
            Pattern.compile("(\\d{1,6}) ?(s|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)");

    private SettingParsers() {}

    public static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
        return text -> {
            List<String> labels = Stream.of(type.getEnumConstants())
                    .map(SettingParsers::label)
                    .toList();
            int index = labels.indexOf(text.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw mustBe("one of " + String.join(", ", labels), text);
            }
            return type.getEnumConstants()[index];
        };
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static boolean flag(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw mustBe("true or false", text);
        }
        return text.equals("true");
    }

    public static int count(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw mustBe("a whole number", text);
        }
        return Integer.parseInt(text);
    }

    public static int positive(String text) {
        if (count(text) == 0) {
            throw mustBe("at least 1", text);
        }
        return count(text);
    }

    static double share(String text) {
        return number(text, 0, 1, "a number from 0 to 1");
    }

    public static double ratio(String text) {
        return number(text, 1, 1e6, "a number of at least 1");
    }

    public static Memory memory(String text) {
        Matcher match = AMOUNT.matcher(text);
        if (!match.matches() || match.group(1).length() > 9) {
            throw mustBe("an amount with a unit, such as \"128G\"", text);
        }
        int power = "KMGT".indexOf(match.group(2).toUpperCase(Locale.ROOT));
        return Memory.ofKib(1L << (10 * power)).times(Double.parseDouble(match.group(1)));
    }

    /** A length of time: Slurm's notation, or a number with a unit. */
    public static Duration length(String text) {
        Matcher match = PERIOD.matcher(text);
        if (!match.matches()) {
            return Durations.parse(text)
                    .orElseThrow(() -> mustBe("a time such as \"2-00:00:00\", \"12h\" or \"7d\"", text));
        }
        long count = Long.parseLong(match.group(1));
        return switch (match.group(2).charAt(0)) {
            case 's' -> Duration.ofSeconds(count);
            case 'm' -> Duration.ofMinutes(count);
            case 'h' -> Duration.ofHours(count);
            case 'd' -> Duration.ofDays(count);
            default -> Duration.ofDays(7 * count);
        };
    }

    /** A length of a day or more. A bare number is minutes to Slurm, and "365" must not be taken as six hours. */
    public static Duration days(String text) {
        if (length(text).toDays() < 1) {
            throw mustBe("a day or more, such as \"90d\"", text);
        }
        return length(text);
    }

    public static LocalDate date(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw mustBe("a date such as 2027-01-31", text);
        }
    }

    public static String absolutePath(String text) {
        if (!text.startsWith("/") || text.indexOf(0) >= 0) {
            throw mustBe("an absolute path", text);
        }
        return text;
    }

    /** A list, written as an array or with commas. */
    public static List<String> words(String text) {
        return Stream.of(text.split(",", -1))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    public static Set<String> rules(String text) {
        for (String rule : words(text)) {
            if (!RuleNames.ALL.contains(rule)) {
                throw new IllegalArgumentException(
                        "names no rule \"" + rule + "\"" + NearestWord.hint(rule, RuleNames.ALL));
            }
        }
        return Set.copyOf(words(text));
    }

    public static double number(String text, double least, double most, String expected) {
        if (!text.matches("\\d{1,9}(\\.\\d+)?")
                || Double.parseDouble(text) < least
                || Double.parseDouble(text) > most) {
            throw mustBe(expected, text);
        }
        return Double.parseDouble(text);
    }

    private static IllegalArgumentException mustBe(String expected, String found) {
        return new IllegalArgumentException(
                "must be " + expected + ", not \"" + found.substring(0, Math.min(found.length(), 60)) + "\"");
    }
}
