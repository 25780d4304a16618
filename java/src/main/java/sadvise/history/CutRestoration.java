package sadvise.history;

import java.time.Instant;

/**
 * What the guard has done for one job or array task.
 *
 * @param job its id, such as {@code 12} or {@code 12_3}; {@code 12_*} for the tasks of an array that were still pending
 * @param cut the amount that the job had, in the kind's unit
 * @param restored the amount that it was given
 * @param placement a digest of the partitions, QOS and account whose limits allowed that
 */
public record CutRestoration(
        String user,
        String job,
        RecordedCut.Kind kind,
        State state,
        long cut,
        long restored,
        String placement,
        Instant at) {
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

    public CutRestoration in(State next, Instant now) {
        return new CutRestoration(user, job, kind, next, cut, restored, placement, now);
    }

    public boolean isForTime() {
        return kind == RecordedCut.Kind.TIME;
    }
}
