package sadvise.scheduler.foreign;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.script.text.Words;

/** Counts, sizes and times as PBS and LSF write them. Each reader gives null for text that is not one. */
public final class ForeignAmounts {
    /** More of anything than one job has held. It keeps products of counts in range. */
    public static final int MAX_COUNT = 50_000_000;

    private static final BigDecimal MAX_BYTES = BigDecimal.valueOf(1L << 56);
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?([kmgtp])?(b|w|bytes)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern PBS_TIME =
            Pattern.compile("(?:(?:(?:(\\d{1,5}):)?(\\d{1,9}):)?(\\d{1,9}):)?(\\d{1,12})(?:\\.\\d{1,9})?");
    private static final Pattern LSF_TIME = Pattern.compile("(?:(\\d{1,6}):)?(\\d{1,8})(?:/[\\w.-]+)?");

    private ForeignAmounts() {}

    /** A whole number, which may be zero. */
    public static @Nullable Integer count(String text) {
        Integer number = Words.number(text.strip());
        return number == null || number > MAX_COUNT ? null : number;
    }

    /** A size such as {@code 10gb} or {@code 2.5G}. PBS's words are eight bytes each. */
    public static @Nullable Memory size(String text, long bytesOfBareNumber) {
        Matcher match = SIZE.matcher(text.strip());
        if (!match.matches()) {
            return null;
        }
        long unit = match.group(2) != null
                ? 1L << (10 * (1 + "kmgtp".indexOf(match.group(2).toLowerCase(Locale.ROOT))))
                : match.group(3) != null ? 1 : bytesOfBareNumber;
        BigDecimal bytes = new BigDecimal(match.group(1))
                .multiply(BigDecimal.valueOf("w".equalsIgnoreCase(match.group(3)) ? unit * 8 : unit));
        return bytes.compareTo(MAX_BYTES) > 0
                ? null
                : new Memory(bytes.setScale(0, RoundingMode.CEILING).longValue());
    }

    /** PBS's {@code [[HH:]MM:]SS}, before which Torque allows days. */
    public static @Nullable Duration pbsTime(String text) {
        Matcher match = PBS_TIME.matcher(text);
        return match.matches()
                ? Duration.ofDays(number(match, 1))
                        .plusHours(number(match, 2))
                        .plusMinutes(number(match, 3))
                        .plusSeconds(number(match, 4))
                : null;
    }

    /** LSF's {@code [HH:]MM}, with or without the host that it is scaled to. */
    public static @Nullable Duration lsfTime(String text) {
        Matcher match = LSF_TIME.matcher(text);
        return match.matches() ? Duration.ofHours(number(match, 1)).plusMinutes(number(match, 2)) : null;
    }

    public static boolean hasUnit(String size) {
        return size.chars().anyMatch(Character::isLetter);
    }

    /** The exact amount with its unit, such as {@code 14GB} or {@code 1500MB}. */
    public static String withUnit(Memory amount) {
        return amount.mib() == 0 ? "0MB" : amount.option() + "B";
    }

    /** One of equal parts, rounded up to a whole MiB so that the parts hold the whole. */
    public static Memory share(Memory whole, int parts) {
        return Memory.ofMib((whole.mib() + parts - 1) / parts);
    }

    public static int divideUp(int count, int by) {
        return (count + by - 1) / by;
    }

    private static long number(Matcher match, int group) {
        return match.group(group) == null ? 0 : Long.parseLong(match.group(group));
    }
}
