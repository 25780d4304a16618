package sadvise.scheduler.foreign;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.history.Allocation;
import sadvise.history.Usage;
import sadvise.job.Memory;

/** Turns a whole job's totals, which are all that PBS and LSF record, into usage. */
public final class WholeJobUsage {
    private WholeJobUsage() {}

    /**
     * Neither scheduler sees the processes that ssh starts on other nodes. So a job on several has no known peak per
     * node, and its CPU time counts only when it is more than the first node could have used.
     */
    public static Usage of(
            @Nullable Duration cpuTime, @Nullable Memory peak, @Nullable Duration elapsed, Allocation held) {
        Memory sampled = peak == null || peak.isZero() ? null : peak;
        if (held.nodes() <= 1) {
            return new Usage(cpuTime, sampled, sampled, 1, null, null, null);
        }
        boolean seesAll = cpuTime != null
                && elapsed != null
                && cpuTime.toSeconds() > (double) elapsed.toSeconds() * held.cpus() / held.nodes();
        return seesAll ? new Usage(cpuTime, sampled, null, null, null, null, null) : Usage.UNKNOWN;
    }
}
