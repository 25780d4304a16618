package sadvise.scheduler.slurm.discovery;

import java.util.List;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/**
 * Whether a cluster treats {@code --time-min} as a soft limit. Elsewhere it lets backfill shorten a job's real limit.
 *
 * @param supported whether the controller's release knows the setting; an older one shows it all the same
 * @param configured whether SchedulerParameters has it
 * @param plansRunningJobs whether backfill also expects running jobs to end by their soft limits
 */
public record SoftTimeLimit(boolean supported, boolean configured, boolean plansRunningJobs) {
    public static final String PARAMETER = "time_min_as_soft_limit";

    private static final int SUPPORTED = 23_11_00;
    private static final int PLANS_RUNNING_JOBS = 25_05_04;

    /** Asks the controller now. Saved output could be from before the setting was removed, so it is never used. */
    public static SoftTimeLimit fetch(SlurmCommands slurm) throws SlurmException {
        return of(slurm.run(List.of("scontrol", "show", "config")));
    }

    /** Reads the output of {@code scontrol show config}. */
    public static SoftTimeLimit of(String config) {
        ClusterBuilder builder = new ClusterBuilder();
        builder.read("Slurm", config, null);
        int version = SlurmConfigParser.version(builder.config().text("SLURM_VERSION"));
        return new SoftTimeLimit(
                version >= SUPPORTED,
                builder.config().mentions("SchedulerParameters", PARAMETER),
                version >= PLANS_RUNNING_JOBS);
    }

    public boolean isOn() {
        return supported && configured;
    }
}
