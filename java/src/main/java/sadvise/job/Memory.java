package sadvise.job;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of memory or data. Units are binary, as Slurm's are. */
public record Memory(long bytes) implements Comparable<Memory> {
    public static final Memory ZERO = new Memory(0);
    private static final long MIB = 1L << 20;
    private static final Pattern OPTION =
            Pattern.compile("\\s*\\+?(\\d{1,18})(?:([KMGT])B?)?", Pattern.CASE_INSENSITIVE);

    public static Memory ofKib(long kib) {
        return new Memory(kib << 10);
    }

    public static Memory ofMib(long mib) {
        return new Memory(mib << 20);
    }

    public static Memory ofGib(long gib) {
        return new Memory(gib << 30);
    }

    /** Reads a value as {@code --mem} does: a whole number, in MiB unless K, M, G or T follows. */
    public static Optional<Memory> parseOption(String text) {
        Matcher match = OPTION.matcher(text);
        if (!match.matches()) {
            return Optional.empty();
        }
        long count = Long.parseLong(match.group(1));
        int shift = match.group(2) == null
                ? 20
                : 10 * (1 + "KMGT".indexOf(match.group(2).toUpperCase(Locale.ROOT)));
        if (count > (1L << (62 - shift))) {
            return Optional.empty();
        }
        return Optional.of(ofMib(new Memory(count << shift).mib()));
    }

    /** Whole MiB, rounded up. */
    public long mib() {
        return -Math.floorDiv(-bytes, MIB);
    }

    public double gib() {
        return bytes / (double) (1L << 30);
    }

    public boolean isZero() {
        return bytes == 0;
    }

    public Memory plus(Memory other) {
        return new Memory(bytes + other.bytes);
    }

    public Memory minus(Memory other) {
        return new Memory(bytes - other.bytes);
    }

    public Memory times(double factor) {
        return new Memory((long) Math.ceil(bytes * factor));
    }

    public Memory dividedBy(int parts) {
        return new Memory(bytes / Math.max(1, parts));
    }

    public double ratioTo(Memory other) {
        return bytes / (double) other.bytes;
    }

    public boolean exceeds(Memory other) {
        return bytes > other.bytes;
    }

    public Memory min(Memory other) {
        return exceeds(other) ? other : this;
    }

    public Memory max(Memory other) {
        return exceeds(other) ? this : other;
    }

    /** The exact amount as sbatch accepts it, such as {@code 14G} or {@code 1500M}. */
    public String option() {
        long mib = mib();
        if (mib == 0) {
            return "0";
        }
        return mib % 1024 == 0 ? mib / 1024 + "G" : mib + "M";
    }

    @Override
    public int compareTo(Memory other) {
        return Long.compare(bytes, other.bytes);
    }

    /** For reading, such as {@code 9.2G}. sbatch refuses fractions, so suggest {@link #option()}. */
    @Override
    public String toString() {
        if (mib() < 1024) {
            return mib() + "M";
        }
        boolean tera = gib() >= 2048;
        long tenths = Math.round((tera ? gib() / 1024 : gib()) * 10);
        return (tenths % 10 == 0 ? Long.toString(tenths / 10) : tenths / 10 + "." + tenths % 10) + (tera ? "T" : "G");
    }
}
