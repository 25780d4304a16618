package sadvise.engine;

/**
 * Why a decision is wanted.
 *
 * @param canChange whether the submitting command lets options be set
 * @param canAsk whether the user can be asked a question
 * @param timeMinIsSoftLimit whether the cluster has just been seen to treat {@code --time-min} as a soft limit
 */
public record Purpose(Kind kind, boolean canChange, boolean canAsk, boolean timeMinIsSoftLimit) {
    public static final Purpose CHECK = new Purpose(Kind.CHECK, true, true);
    public static final Purpose REPLAY = new Purpose(Kind.REPLAY, true, true);
    public static final Purpose LIMITS_ONLY = new Purpose(Kind.LIMITS_ONLY, true, false);

    /** The kinds differ in what may be taken as given, and never in how a value is chosen. */
    public enum Kind {
        /** Slurm has accepted the options, and the job is about to be submitted. */
        SUBMIT,
        /** The same for a user who gets no advice. */
        LIMITS_ONLY,
        /** The user has asked what a submission would get, and so is advised even with {@code mode = "off"}. */
        CHECK,
        /** As a check, of a job that has run, and so fitted the cluster of its day. */
        REPLAY
    }

    public Purpose(Kind kind, boolean canChange, boolean canAsk) {
        this(kind, canChange, canAsk, false);
    }

    public Purpose withCanPlan(boolean possible) {
        return new Purpose(kind, canChange, canAsk, possible);
    }

    boolean isAcceptedBySlurm() {
        return kind == Kind.SUBMIT || kind == Kind.LIMITS_ONLY;
    }
}
