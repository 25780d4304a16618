package sadvise.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.history.RunState;

/** The state and times on a row, each worked out from the others where it has no column. */
record Timing(
        RunState state,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Duration elapsed) {
    static Timing of(Cells cells) throws OddRow {
        Instant start = cells.instant(Field.START);
        Instant end = cells.instant(Field.END);
        Integer seconds = cells.count(Field.ELAPSED_SECONDS);
        Duration elapsed = seconds != null ? Duration.ofSeconds(seconds) : cells.duration(Field.ELAPSED);
        RunState state = state(cells, start, end);
        if (!state.hasEnded()) {
            return new Timing(state, start, null, elapsed);
        }
        if (elapsed == null && start != null && end != null && !end.isBefore(start)) {
            elapsed = Duration.between(start, end);
        }
        if (elapsed != null && end == null && start != null) {
            end = start.plus(elapsed);
        }
        if (elapsed != null && end != null && !cells.has(Field.START)) {
            start = end.minus(elapsed);
        }
        return new Timing(state, start, end, elapsed);
    }

    /** Whether the table has columns for how long a job ran, and this row leaves them all empty. */
    static boolean isBlank(Cells cells) {
        boolean expected = cells.has(Field.ELAPSED) || cells.has(Field.ELAPSED_SECONDS) || cells.has(Field.END);
        return expected
                && cells.isEmpty(Field.ELAPSED)
                && cells.isEmpty(Field.ELAPSED_SECONDS)
                && cells.isEmpty(Field.END);
    }

    private static RunState state(Cells cells, @Nullable Instant start, @Nullable Instant end) throws OddRow {
        if (cells.has(Field.STATE)) {
            RunState state = States.parse(cells.text(Field.STATE));
            if (state == null) {
                throw cells.odd(Field.STATE, "a job state");
            }
            return state;
        }
        if (end != null || !cells.has(Field.END)) {
            return RunState.UNKNOWN;
        }
        return start == null && cells.has(Field.START) ? RunState.PENDING : RunState.RUNNING;
    }
}
