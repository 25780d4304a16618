package sadvise.guard;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sadvise.engine.AdviceCuts;
import sadvise.history.RecordedCut;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.store.GuardTables;

/** Finds the cut that a job took. SPANK never sees a job's id, so that goes by user, name or script, and exact amount. */
final class CutMatcher {
    /** How far a login node's clock may be ahead of the controller's. */
    private static final Duration SKEW = Duration.ofSeconds(5);

    /** How long sbatch may take from the hook to the controller, with a prompt and a retry in between. */
    private static final Duration LATEST = Duration.ofMinutes(2);

    private record Key(String user, long amount) {}

    /**
     * A job's cut.
     *
     * @param original what was asked for before this cut, and before any earlier one that it followed
     */
    record Match(GuardTables.WatchedCut watched, long original) {
        RecordedCut.Kind kind() {
            return watched.cut().kind();
        }

        /** Whether the hook saw the job's submission, and nothing in it rules out a requeue. */
        boolean allowsRequeue(QueuedJob job) {
            Instant earliest = job.submit().minus(LATEST);
            Instant from = watched.excludedFrom();
            Instant until = watched.excludedUntil();
            boolean excluded = from != null
                    && until != null
                    && !from.isAfter(job.submit().plus(SKEW))
                    && !until.isBefore(earliest);
            return !excluded
                    && watched.requeueableAt() != null
                    && !watched.requeueableAt().isBefore(earliest);
        }
    }

    private final Map<Key, List<GuardTables.WatchedCut>> cuts;

    /** @param cuts of one resource */
    CutMatcher(List<GuardTables.WatchedCut> cuts) {
        this.cuts = cuts.stream()
                .collect(Collectors.groupingBy(
                        each -> new Key(each.user(), each.cut().amount())));
    }

    boolean isEmpty() {
        return cuts.isEmpty();
    }

    /** @param amount what the job has of the resource */
    Optional<Match> find(QueuedJob job, long amount) {
        return cutTo(job, amount).map(first -> {
            long original = first.cut().original();
            for (Optional<GuardTables.WatchedCut> earlier = cutTo(job, original);
                    earlier.isPresent()
                            && earlier.get().cut().kind() == first.cut().kind();
                    earlier = cutTo(job, original)) {
                original = earlier.get().cut().original();
            }
            return new Match(first, original);
        });
    }

    private Optional<GuardTables.WatchedCut> cutTo(QueuedJob job, long amount) {
        // Slurm keeps one time limit for all components of a heterogeneous job, and requeues them together.
        return cuts.getOrDefault(new Key(job.user(), amount), List.of()).stream()
                .filter(each -> !job.heterogeneous()
                        && each.cut().original() > amount
                        && !each.at().isAfter(job.submit().plus(SKEW))
                        && each.cut().isFor(AdviceCuts.nameKey(job.name()), AdviceCuts.scriptKey(job.script())))
                .max(Comparator.comparingLong(each -> each.cut().original()));
    }
}
