package sadvise.script.option;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.ArrayRequest;
import sadvise.script.text.Words;

/** Reads {@code --array} as the controller does. */
public final class ArrayIndices {
    /** The most that MaxArraySize can be. */
    private static final int MAX_SIZE = 4_000_001;
    /** Keeps a list of many huge stepped ranges from taking seconds. */
    private static final long MAX_STEPS = 4L * MAX_SIZE;

    private static final Pattern RANGE =
            Pattern.compile("\\[?\\s*\\+?(\\d{1,9})\\]?(?:-(\\d{1,9})\\]?(?::(\\d{1,9})\\]?)?)?");

    private ArrayIndices() {}

    static @Nullable ArrayRequest parse(String text) {
        int percent = text.indexOf('%');
        String indices = Words.before(text, '%');
        BitSet tasks = tasksOf(indices);
        return tasks == null || tasks.isEmpty()
                ? null
                : new ArrayRequest(
                        indices, tasks.cardinality(), percent < 0 ? null : throttle(text.substring(percent + 1)));
    }

    /** The indices in order; none if they cannot be read, or are more than so many. */
    public static List<Integer> upTo(int most, String text) {
        BitSet tasks = tasksOf(Words.before(text, '%'));
        return tasks == null || tasks.cardinality() > most
                ? List.of()
                : tasks.stream().boxed().toList();
    }

    private static @Nullable BitSet tasksOf(String indices) {
        BitSet tasks = new BitSet();
        long steps = 0;
        for (String part : Words.split(indices, ',')) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                return null;
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            if (last < first || last >= MAX_SIZE || step == 0) {
                return null;
            }
            steps += (last - first) / step;
            if (steps > MAX_STEPS) {
                return null;
            }
            if (step == 1) {
                tasks.set(first, last + 1);
            } else {
                for (int index = first; index <= last; index += step) {
                    tasks.set(index);
                }
            }
        }
        return tasks;
    }

    /** The controller takes the leading digits, and none or zero is no throttle. */
    private static @Nullable Integer throttle(String text) {
        return OptionValues.count(text.replaceFirst("(?s)\\D.*", ""));
    }
}
