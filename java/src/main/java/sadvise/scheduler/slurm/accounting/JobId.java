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
    private static final int MAX_JOB_DIGITS = 12;
    private static final int MAX_TASK_DIGITS = 10;
    private static final Pattern FORM = Pattern.compile(
            "(\\d{1,12}(?:_(?:\\d{1,10}|\\[[\\d,:%.-]*+\\]?)?|\\+\\d{1,5})?)(?:\\.([A-Za-z]*+\\d*+(?:\\+\\d+)?))?\\+?");

    static boolean fits(String text) {
        return parse(text) != null;
    }

    static @Nullable JobId parse(String text) {
        JobId usual = ofUsualForm(text);
        return usual != null ? usual : ofAnyForm(text);
    }

    /** Nearly every row is of a job or an array's task, or a step of one, and needs no pattern. */
    private static @Nullable JobId ofUsualForm(String text) {
        int point = text.indexOf('.');
        String job = point < 0 ? text : text.substring(0, point);
        String step = point < 0 ? "" : text.substring(point + 1);
        int mark = job.indexOf('_');
        boolean usualJob = mark < 0
                ? isNumber(job, MAX_JOB_DIGITS)
                : isNumber(job.substring(0, mark), MAX_JOB_DIGITS)
                        && isNumber(job.substring(mark + 1), MAX_TASK_DIGITS);
        boolean usualStep = point < 0 || !Step.isLaunched(step) || isNumber(step, MAX_TASK_DIGITS);
        return usualJob && usualStep ? new JobId(job, step) : null;
    }

    private static boolean isNumber(String text, int mostDigits) {
        return text.length() <= mostDigits && SlurmValues.digits(text, 0, text.length()) >= 0;
    }

    private static @Nullable JobId ofAnyForm(String text) {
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
