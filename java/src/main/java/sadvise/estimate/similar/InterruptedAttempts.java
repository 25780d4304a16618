package sadvise.estimate.similar;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import sadvise.estimate.Resource;
import sadvise.history.Run;

/** The attempts that Slurm interrupted. A later one may have carried on from them, so its own time is not the job's need. */
public final class InterruptedAttempts {
    private record Job(String cluster, String rawId, String name) {
        static Job of(Run run) {
            return new Job(run.cluster(), run.rawId(), run.name());
        }
    }

    private final Map<Job, Set<TrackedRun>> interrupted = new HashMap<>();

    public void add(TrackedRun tracked) {
        interrupted
                .computeIfAbsent(Job.of(tracked.run()), job -> new LinkedHashSet<>())
                .add(tracked);
    }

    /** The seconds that the same job ran before this attempt. */
    public double before(TrackedRun tracked) {
        if (interrupted.isEmpty()) {
            return 0;
        }
        return interrupted.getOrDefault(Job.of(tracked.run()), Set.of()).stream()
                .filter(earlier -> leadsTo(earlier, tracked) && !tracked.run().includesTimeOf(earlier.run()))
                .mapToDouble(earlier -> Resource.TIME.needed(earlier.run()))
                .sum();
    }

    public static boolean leadsTo(TrackedRun earlier, TrackedRun later) {
        return earlier.run().state().isInterrupted()
                && earlier.request().at() < later.request().at()
                && Job.of(earlier.run()).equals(Job.of(later.run()));
    }
}
