package sadvise.estimate.evidence;

import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.job.Memory;

/** When a job is held back by its reading and writing. The advice and the review of a job both go by this. */
public final class DiskUse {
    private static final double LITTLE_CPU = 0.3;
    private static final double ONE_CORE_TOLERANCE = 0.1;
    private static final double HEAVY_MIB_PER_SECOND = 20;
    private static final Memory LEAST_TRAFFIC = Memory.ofGib(1);

    private DiskUse() {}

    /** Whether a run moved much data, and quickly. */
    public static boolean isHeavy(Run run) {
        Memory traffic = run.usage().disk();
        return traffic != null
                && traffic.exceeds(LEAST_TRAFFIC)
                && traffic.mib() > HEAVY_MIB_PER_SECOND * Resource.TIME.needed(run);
    }

    /** Whether so few CPUs were busy that the job was waiting. One fully busy core among many is a serial program, whatever it reads. */
    public static boolean leavesCpusIdle(double busiest, double typical, int cpus) {
        return busiest < LITTLE_CPU * cpus && Math.abs(typical - 1) >= ONE_CORE_TOLERANCE;
    }
}
