package sadvise.scheduler.slurm.accounting;

import java.util.List;
import sadvise.scheduler.slurm.text.SlurmValues;

/** How a process ended. Both parts are 0 for success, and when accounting does not say. */
public record JobExitCode(int status, int signal) {
    public static final JobExitCode NONE = new JobExitCode(0, 0);
    private static final int OUT_OF_MEMORY = 125;

    public static JobExitCode parse(String text) {
        if (text.isEmpty() || text.equals("0:0")) {
            return NONE;
        }
        List<String> parts = SlurmValues.split(text, ":");
        Integer status = SlurmValues.count(parts.get(0));
        Integer signal = parts.size() > 1 ? SlurmValues.count(parts.get(1)) : null;
        return new JobExitCode(status == null ? 0 : status, signal == null ? 0 : signal);
    }

    /** Slurm records a kill by the kernel for memory as a signal that does not exist. */
    boolean isMemoryKill() {
        return signal == OUT_OF_MEMORY;
    }
}
