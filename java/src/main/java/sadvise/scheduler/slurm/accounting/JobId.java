package sadvise.scheduler.slurm.accounting;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The id on a row: {@code 123}, {@code 123_4}, {@code 123_[5-9%2]} or {@code 123+1}, and after a point the step's.
 *
 * @param step empty on a job's own row
 */
record JobId(String job, String step) {

    private static final Pattern FORM = Pattern.compile(
            "(\\d{1,12}(?:_(?:\\d{1,10}|\\[[\\d,:%.-]*+\\]?)?|\\+\\d{1,5})?)(?:\\.([A-Za-z]*+\\d*+(?:\\+\\d+)?))?\\+?");

    static boolean fits(String text) {
        return parse(text) != null;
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
