package sadvise.scheduler.slurm.accounting;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.text.SlurmValues;

/**
 * The id on a row: {@code 123}, {@code 123_4}, {@code 123_[5-9%2]} or {@code 123+1}, and after a point the step's.
 *
 * @param step empty on a job's own row
 */
record JobId(String job, String step) {

    private static final Pattern FORM = Pattern.compile(
            "(\\d{1,12}(?:_(?:\\d{1,10}|\\[[\\d,:%.-]*+\\]?)?|\\+\\d{1,5})?)(?:\\.([A-Za-z]*+\\d*+(?:\\+\\d+)?))?\\+?");

    /** A whole entry of a list of tasks. One that a narrow column cut short is followed by none of these marks. */
    private static final Pattern RANGE =
            Pattern.compile("[\\[,](\\d{1,10})(?:-(\\d{1,10})(?::(\\d{1,10}))?)?(?=[,%\\]])");

    static boolean fits(String text) {
        return parse(text) != null;
    }

    /** Whether an id such as {@code 7_[1,5-9:2%4]} stands for a task such as {@code 7_5}, among others. */
    static boolean covers(String id, String task) {
        int mark = task.indexOf('_') + 1;
        long index = SlurmValues.digits(task, mark, task.length());
        if (mark == 0 || index < 0 || !id.startsWith(task.substring(0, mark) + "[")) {
            return false;
        }
        return RANGE.matcher(id).region(mark, id.length()).results().anyMatch(range -> {
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            long step = range.group(3) == null ? 1 : Math.max(1, Long.parseLong(range.group(3)));
            return index >= first && index <= last && (index - first) % step == 0;
        });
    }

    static @Nullable JobId parse(String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            return null;
        }
        String step = match.group(2);
        if (step == null) {
            return new JobId(text, "");
        }
        // A fixed-width column cuts an id short, and marks that with a plus sign.
        for (String name : Step.JOB_LONG) {
            if (!step.isEmpty() && name.startsWith(step.toLowerCase(Locale.ROOT))) {
                return new JobId(match.group(1), name);
            }
        }
        return new JobId(match.group(1), step.isEmpty() || text.endsWith("+") ? Step.UNNUMBERED : step);
    }
}
