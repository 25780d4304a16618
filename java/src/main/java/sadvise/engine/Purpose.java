package sadvise.engine;

/**
 * Why a decision is wanted.
 *
 * @param canChange whether the submitting command lets options be set
 * @param canAsk whether the user can be asked a question
 */
public record Purpose(Kind kind, boolean canChange, boolean canAsk) {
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

    boolean isAcceptedBySlurm() {
        return kind == Kind.SUBMIT || kind == Kind.LIMITS_ONLY;
    }
}
