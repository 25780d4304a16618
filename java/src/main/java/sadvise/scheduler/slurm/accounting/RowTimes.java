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
    static RowTimes of(SacctCells cells) throws UnreadableRow {
        Instant start = cells.instant(SacctField.START);
        Instant end = cells.instant(SacctField.END);
        Integer seconds = cells.count(SacctField.ELAPSED_SECONDS);
        Duration elapsed = seconds != null ? Duration.ofSeconds(seconds) : cells.duration(SacctField.ELAPSED);
        RunState state = state(cells, start, end);
        if (!state.hasEnded()) {
            return new RowTimes(state, start, null, elapsed);
        }
        if (elapsed == null && start != null && end != null && !end.isBefore(start)) {
            elapsed = Duration.between(start, end);
        }
        if (elapsed != null && end == null && start != null) {
            end = start.plus(elapsed);
        }
        if (elapsed != null && end != null && !cells.has(SacctField.START)) {
            start = end.minus(elapsed);
        }
        return new RowTimes(state, start, end, elapsed);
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
