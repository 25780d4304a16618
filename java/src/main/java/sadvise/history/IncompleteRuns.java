package sadvise.history;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;

/**
 * Names the runs that accounting has not finished writing. slurmctld sends a job's start up to five seconds late, so a
 * job that dies at once is first stored as "allocation", with its usage but no name, partition or command line. Its
 * user may resubmit before that is corrected (Slurm 22.05).
 */
public final class IncompleteRuns {
    private static final Duration BEFORE = Duration.ofSeconds(3);
    private static final Duration AFTER = Duration.ofSeconds(2);

    private IncompleteRuns() {}

    /** The runs, with each such one named from its submission, or left out where that is in doubt. */
    public static List<Run> complete(List<Run> runs, Collection<SubmissionRecord> records) {
        return runs.stream()
                .flatMap(run -> isUnfinished(run) ? named(run, records).stream() : Stream.of(run))
                .toList();
    }

    private static boolean isUnfinished(Run run) {
        return run.name().equals("allocation")
                && run.partition().isEmpty()
                && run.signature().lineDigest().isEmpty();
    }

    private static Optional<Run> named(Run run, Collection<SubmissionRecord> records) {
        Instant submit = run.submit();
        Allocation held = run.allocation();
        List<SubmissionRecord> likely = records.stream()
                .filter(record -> submit != null
                        && record.isSubmission()
                        && record.at().isAfter(submit.minus(BEFORE))
                        && record.at().isBefore(submit.plus(AFTER)))
                .filter(record -> held.memory() == null
                        || Objects.equals(held.memoryPerNode(), either(record, ResourceAmounts::memoryPerNode)))
                .toList();
        if (likely.stream()
                        .map(record -> List.of(
                                record.name(),
                                record.signature().script(),
                                record.signature().shape()))
                        .distinct()
                        .count()
                != 1) {
            return Optional.empty();
        }
        SubmissionRecord record = likely.get(0);
        Duration time = either(record, ResourceAmounts::time);
        Memory perNode = either(record, ResourceAmounts::memoryPerNode);
        Memory memory =
                held.memory() != null || perNode == null ? held.memory() : perNode.times(Math.max(1, held.nodes()));
        Memory peak = run.usage().peak();
        // With its request unknown, a kill by polling could not be told from any other failure.
        boolean killed = held.memory() == null
                && run.state() == RunState.FAILED
                && memory != null
                && peak != null
                && peak.exceeds(memory);
        return Optional.of(run.with()
                .name(record.name())
                .state(killed ? RunState.OUT_OF_MEMORY : run.state())
                .allocation(new Allocation(
                        held.cpus(),
                        held.nodes(),
                        held.gpus(),
                        memory,
                        time == null ? null : new TimeLimit.Limited(time)))
                .signature(record.signature())
                .build());
    }

    /** A figure as the job got it. */
    private static <T> @Nullable T either(SubmissionRecord record, Function<ResourceAmounts, @Nullable T> figure) {
        T applied = figure.apply(record.applied());
        return applied != null ? applied : figure.apply(record.asked());
    }
}
