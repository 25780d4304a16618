package sadvise.doctor;

/**
 * What one check found.
 *
 * @param cure what to do about it; empty when nothing is wrong
 */
public record Diagnosis(Part part, Grade grade, String text, String cure) {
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
        TRIAL
    }

    /** A note needs no action. With a warning advice is poorer or at risk, and with a failure there is none. */
    public enum Grade {
        OK,
        NOTE,
        WARNING,
        FAILURE
    }

    static Diagnosis ok(Part part, String text) {
        return new Diagnosis(part, Grade.OK, text, "");
    }

    static Diagnosis note(Part part, String text) {
        return new Diagnosis(part, Grade.NOTE, text, "");
    }

    static Diagnosis warning(Part part, String text, String cure) {
        return new Diagnosis(part, Grade.WARNING, text, cure);
    }

    static Diagnosis failure(Part part, String text, String cure) {
        return new Diagnosis(part, Grade.FAILURE, text, cure);
    }

    static Diagnosis failure(Part part, Exception cause, String cure) {
        return failure(part, String.valueOf(cause.getMessage()), cure);
    }

    public boolean needsAction() {
        return grade == Grade.WARNING || grade == Grade.FAILURE;
    }
}
