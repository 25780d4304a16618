package sadvise.doctor;

/**
 * What one check found.
 *
 * @param remedy what to do about it; empty when nothing is wrong
 */
public record CheckResult(Part part, Grade grade, String text, String remedy) {
    /** The parts of an install, in the order in which they are reported. */
    public enum Part {
        SLURM,
        PLUGSTACK,
        PLUGIN,
        JAVA,
        CONFIG,
        SOCKET,
        STORE,
        ACCOUNTING,
        PRIVACY,
        GUARD,
        MAIL,
        WATCH,
        TRIAL
    }

    /** A note needs no action. With a warning advice is poorer or at risk, and with a failure there is none. */
    public enum Grade {
        OK,
        NOTE,
        WARNING,
        FAILURE
    }

    static CheckResult ok(Part part, String text) {
        return new CheckResult(part, Grade.OK, text, "");
    }

    static CheckResult note(Part part, String text) {
        return new CheckResult(part, Grade.NOTE, text, "");
    }

    static CheckResult warning(Part part, String text, String remedy) {
        return new CheckResult(part, Grade.WARNING, text, remedy);
    }

    static CheckResult failure(Part part, String text, String remedy) {
        return new CheckResult(part, Grade.FAILURE, text, remedy);
    }

    static CheckResult failure(Part part, Exception cause, String remedy) {
        return failure(part, String.valueOf(cause.getMessage()), remedy);
    }

    public boolean needsAction() {
        return grade == Grade.WARNING || grade == Grade.FAILURE;
    }
}
