package sadvise.estimate.choice;

import java.util.List;
import java.util.function.Supplier;
import sadvise.estimate.evidence.TrackRecord;

/**
 * A lower limit that a job is expected to keep within.
 *
 * @param amount a round value
 * @param largest the most that the compared runs needed, or would at this input
 * @param typical what they mostly needed
 * @param source what the largest need is taken from
 * @param risk the chance that the job needs more than the amount
 * @param steps each step from the runs to the amount
 */
public record Estimate(
        double amount,
        double largest,
        double typical,
        int runs,
        Source source,
        double risk,
        TrackRecord record,
        Supplier<List<String>> steps) {
    /** Only the first is a figure that an ended run had. */
    public enum Source {
        ENDED_RUNS,
        SCALED_TO_INPUT,
        SCALED_TO_CPUS,
        RUNNING_JOB
    }
}
