package sadvise.job;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job array.
 *
 * @param indices the index list as written, without the throttle
 * @param tasks how many distinct indices that is
 * @param throttle the number after {@code %}
 */
public record ArrayRequest(
        String indices, int tasks, @Nullable Integer throttle) {
    private static final Pattern INDEX = Pattern.compile("(?<![:\\d])\\d{1,9}");

    /** How many tasks may run at once. */
    public int width() {
        return throttle == null || throttle <= 0 ? tasks : Math.min(tasks, throttle);
    }

    /** The end of its last range, which is what the controller holds against MaxArraySize. */
    public int highest() {
        return INDEX.matcher(indices)
                .results()
                .mapToInt(index -> Integer.parseInt(index.group()))
                .max()
                .orElse(0);
    }

    /** The option that runs only some tasks, given in order, with the same throttle. */
    public Change only(List<Integer> some) {
        return new Change.Other(new SlurmOption("array", ranges(some) + (throttle == null ? "" : "%" + throttle)));
    }

    /** Sorted indices as {@code --array} takes them, such as {@code 1-6,8}. */
    public static String ranges(List<Integer> indices) {
        List<String> parts = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < indices.size(); i++) {
            if (i + 1 == indices.size() || indices.get(i + 1) != indices.get(i) + 1) {
                parts.add(first == i ? indices.get(i).toString() : indices.get(first) + "-" + indices.get(i));
                first = i + 1;
            }
        }
        return String.join(",", parts);
    }

    /** The option that lets only so many run at once. */
    public Change throttledTo(long most) {
        return new Change.Other(new SlurmOption("array", indices + "%" + most));
    }
}
