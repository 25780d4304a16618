package sadvise.rule.cluster;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionTerms;
import sadvise.estimate.waits.SizeClass;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Gain;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;

/** Another partition that is open to the user, gives the job the same, and has started jobs of its size much sooner. */
public final class PartitionFaster {
    public static final String NAME = "partition-faster";

    /** Below any finding about waste that is worth a warning. */
    private static final double COST = 0.2;

    private PartitionFaster() {}

    /** The fastest partition that fits the job both as it is and after the changes that other findings advise. */
    public static List<Finding> check(JobOnCluster job, List<Change> advised, WaitFigures waits) {
        SizeClass size = waits.isEmpty() ? null : job.sizeClass();
        Partition own =
                size == null ? null : job.cluster().partition(size.partition()).orElse(null);
        // Slurm refuses a list of partitions from a user who has an association for one of them.
        if (own == null
                || job.submission().user().tiedToPartitions()
                || advised.stream()
                        .anyMatch(change -> change.option().name().equals("partition") || change.isOfGpus())) {
            return List.of();
        }
        Finding best = null;
        int shortest = Integer.MAX_VALUE;
        for (Partition other : job.cluster().partitions()) {
            WaitFigures.Comparison faster =
                    waits.compare(size, Objects.requireNonNull(size).in(other.name()));
            if (faster != null
                    && faster.faster() < shortest
                    && other.access().admits(job.submission().user(), job.request())
                    && runsAlike(job, own, other)
                    && runsAlike(job.with(advised), own, other)) {
                shortest = faster.faster();
                best = Finding.of(
                                NAME,
                                Severity.NOTE,
                                FindingTopic.REQUEST,
                                "partition " + other.name() + " can also run it, and has been much faster than "
                                        + own.name() + "; name both, and it starts in whichever has room first",
                                COST,
                                partition(own.name() + "," + other.name()))
                        .withGain(new Gain(new Gain.Figures(faster.slower(), faster.faster()), null));
            }
        }
        return best == null ? List.of() : List.of(best);
    }

    /** Both must fit, as a site with {@code EnforcePartLimits=ALL} refuses the job otherwise. */
    private static boolean runsAlike(JobOnCluster here, Partition own, Partition other) {
        JobOnCluster there = here.with(List.of(partition(other.name())));
        PartitionTerms ownTerms = own.terms();
        PartitionTerms terms = other.terms();
        return ownTerms != null
                && terms != null
                && terms.isAsSafeAs(ownTerms)
                && terms.minNodes() <= here.effective().nodes()
                && here.effective().equals(there.effective())
                && costsNoMore(here, there, ownTerms, terms)
                && fits(here)
                && fits(there)
                && gpuTypes(here).containsAll(gpuTypes(there));
    }

    private static boolean costsNoMore(
            JobOnCluster here, JobOnCluster there, PartitionTerms own, PartitionTerms other) {
        Long units = here.billingUnits();
        Long otherUnits = there.billingUnits();
        return (units != null && otherUnits != null) ? otherUnits <= units : own.billsLike(other);
    }

    private static boolean fits(JobOnCluster job) {
        ClusterRuleInputs inputs = ClusterRuleInputs.of(job, null);
        return !inputs.eligible().nodes().isEmpty() && UnfitReason.find(inputs).isEmpty();
    }

    /** The GPUs of the nodes that it may get. Another type may have too little memory, and a job with none may block some. */
    private static Set<String> gpuTypes(JobOnCluster job) {
        GpuRequest asked = job.request().gpus();
        EligibleNodes eligible = job.eligibleNodes();
        return asked != null && !asked.type().isEmpty()
                ? Set.of(asked.type())
                : eligible.nodes().stream()
                        .filter(eligible.need()::fits)
                        .flatMap(group -> group.gpus().stream())
                        .map(NodeGroup.Gpus::type)
                        .collect(Collectors.toSet());
    }

    private static Change partition(String names) {
        return new Change.Other(new SlurmOption("partition", names));
    }
}
