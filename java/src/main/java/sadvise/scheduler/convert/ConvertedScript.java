package sadvise.scheduler.convert;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A converted script.
 *
 * @param origins for each of its lines, the line of the original that it stands for, or 0
 */
public record ConvertedScript(String text, List<Integer> origins) {
    /** The original's line for one of this script's; null for a line that was added. */
    public @Nullable Integer originOf(int line) {
        return line < 1 || line > origins.size() || origins.get(line - 1) == 0 ? null : origins.get(line - 1);
    }
}
