package sadvise.history;

import java.time.Instant;

/**
 * What the guard has done for one job or array task.
 *
 * @param job its id, such as {@code 12} or {@code 12_3}
 * @param cut the amount that the job had, in the kind's unit
 * @param restored the amount that it was given
 */
public record GuardAction(
        String user, String job, RecordedCut.Kind kind, State state, long cut, long restored, Instant at) {
    /** An action only moves forward through these. */
    public enum State {
        /** A limit left no room, and the user has been told. */
        BLOCKED,
        /** Slurm is about to be asked. If the service dies now, the next pass finishes the work. */
        STARTED,
        DONE,
        /** The job has run past its cut time limit, or has completed on its second start. */
        RESCUED
    }

    public GuardAction in(State next, Instant now) {
        return new GuardAction(user, job, kind, next, cut, restored, now);
    }

    public boolean isForTime() {
        return kind == RecordedCut.Kind.TIME;
    }
}
