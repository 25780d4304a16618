package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.history.RunState;

/** The state and times on a row, each worked out from the others where it has no column. */
record RowTimes(
        RunState state,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Duration elapsed) {
    private static final Duration LONGEST_RUN = Duration.ofDays(3 * 365);

    /** @param limit the job's time limit; null for a step, or where there is none */
    static RowTimes of(SacctCells cells, @Nullable Duration limit) throws UnreadableRow {
        Instant start = cells.instant(SacctField.START);
        Instant end = cells.instant(SacctField.END);
        Integer seconds = cells.count(SacctField.ELAPSED_SECONDS);
        Duration elapsed = seconds != null ? Duration.ofSeconds(seconds) : cells.duration(SacctField.ELAPSED);
        RunState state = state(cells, start, end);
        if (!state.hasEnded()) {
            return new RowTimes(state, start, null, elapsed);
        }
        Duration suspended = cells.duration(SacctField.SUSPENDED);
        if (elapsed == null && start != null && end != null) {
            elapsed = runTime(Duration.between(start, end), suspended, limit);
        }
        if (elapsed != null && isImpossible(elapsed, limit)) {
            return new RowTimes(state, start, end, null);
        }
        Duration paused = suspended == null ? Duration.ZERO : suspended;
        if (elapsed != null && end == null && start != null) {
            end = start.plus(elapsed).plus(paused);
        }
        if (elapsed != null && end != null && !cells.has(SacctField.START)) {
            start = end.minus(elapsed).minus(paused);
        }
        return new RowTimes(state, start, end, elapsed);
    }

    /** A job that is well past its limit from start to end was suspended, for a time that only that column tells. */
    private static @Nullable Duration runTime(Duration span, @Nullable Duration suspended, @Nullable Duration limit) {
        if (suspended != null) {
            return span.minus(suspended);
        }
        return limit != null && span.compareTo(limit.plus(limit.dividedBy(10)).plusMinutes(10)) > 0 ? null : span;
    }

    /** A start in 1970 gives decades, and a job that the controller lost ends only when an admin finds it. */
    private static boolean isImpossible(Duration elapsed, @Nullable Duration limit) {
        return elapsed.isNegative()
                || elapsed.compareTo(LONGEST_RUN) > 0
                || (limit != null && elapsed.compareTo(limit.multipliedBy(10).plusDays(1)) > 0);
    }

    /** Whether the table has columns for how long a job ran, and this row leaves them all empty. */
    static boolean isBlank(SacctCells cells) {
        boolean expected =
                cells.has(SacctField.ELAPSED) || cells.has(SacctField.ELAPSED_SECONDS) || cells.has(SacctField.END);
        return expected
                && cells.isEmpty(SacctField.ELAPSED)
                && cells.isEmpty(SacctField.ELAPSED_SECONDS)
                && cells.isEmpty(SacctField.END);
    }

    private static RunState state(SacctCells cells, @Nullable Instant start, @Nullable Instant end)
            throws UnreadableRow {
        if (cells.has(SacctField.STATE)) {
            RunState state = JobStates.parse(cells.text(SacctField.STATE));
            if (state == null) {
                throw cells.invalid(SacctField.STATE, "a job state");
            }
            return state;
        }
        if (end != null || !cells.has(SacctField.END)) {
            return RunState.UNKNOWN;
        }
        return start == null && cells.has(SacctField.START) ? RunState.PENDING : RunState.RUNNING;
    }
}
