package sadvise.scheduler.slurm.text;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list of trackable resources, such as {@code cpu=4,mem=8G,gres/gpu=2}. An amount that it lacks is empty. */
public record TresList(String text) {
    public String get(String key) {
        for (int at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
            int value = at + key.length() + 1;
            if ((at == 0 || text.charAt(at - 1) == ',') && text.startsWith("=", value - 1)) {
                int end = text.indexOf(',', value);
                return text.substring(value, end < 0 ? text.length() : end);
            }
        }
        return "";
    }

    /** {@code gres/gpu} is the total, and entries with a type repeat parts of it. */
    public @Nullable Integer gpus() {
        if (!text.contains("gres/gpu")) {
            return null;
        }
        Integer total = SlurmValues.count(get("gres/gpu"));
        if (total != null) {
            return total;
        }
        return SlurmValues.split(text, ",").stream()
                .filter(entry -> entry.startsWith("gres/gpu:"))
                .map(entry -> SlurmValues.count(entry.substring(entry.indexOf('=') + 1)))
                .filter(Objects::nonNull)
                .reduce((a, b) -> (int) Math.min(Integer.MAX_VALUE, (long) a + b))
                .orElse(null);
    }

    /** Whether this is one list, and not two run together. */
    public boolean isWellFormed() {
        Set<String> keys = new HashSet<>();
        return text.isEmpty()
                || text.endsWith("+")
                || SlurmValues.split(text, ",").stream()
                        .allMatch(entry -> entry.indexOf('=') > 0 && keys.add(entry.substring(0, entry.indexOf('='))));
    }
}
