package sadvise.scheduler.slurm;

import java.util.List;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.text.SlurmValues;

/** A Slurm command that gave no usable answer. The message names the command and the cause. */
public final class SlurmException extends InputException {
    /** The causes that callers treat differently. */
    public enum Kind {
        NOT_CONFIGURED,
        NOT_INSTALLED,
        NO_ACCOUNTING,
        RANGE_TOO_WIDE,
        TIMED_OUT,
        FAILED
    }

    private final Kind kind;

    public SlurmException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    SlurmException(String message, Throwable cause) {
        super(message, cause);
        this.kind = Kind.FAILED;
    }

    static SlurmException refused(String command, int status, String errors) {
        Kind kind = errors.contains("accounting storage is disabled")
                        || errors.contains("not running a supported accounting_storage")
                ? Kind.NO_ACCOUNTING
                : errors.contains("Too wide of a date range") ? Kind.RANGE_TOO_WIDE : Kind.FAILED;
        List<String> lines = errors.lines()
                .map(line ->
                        line.replace(command + ": ", "").replace("error: ", "").strip())
                .filter(line -> !line.isEmpty())
                .distinct()
                .toList();
        String cause = lines.isEmpty()
                ? "exit status " + status
                : String.join("; ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
        return new SlurmException(kind, command + " failed: " + SlurmValues.excerpt(cause, 400));
    }

    public Kind kind() {
        return kind;
    }
}
