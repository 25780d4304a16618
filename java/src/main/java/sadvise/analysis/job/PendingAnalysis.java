package sadvise.analysis.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.NodeRequirement;
import sadvise.estimate.waits.ClassWaits;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.rule.Gain;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.accounting.JobRecord;

/**
 * Why a job waits, and the smaller requests that more nodes could take.
 *
 * @param code Slurm's word for the reason
 * @param nodes how many nodes could take it as it is; null when the nodes are unknown
 * @param waits those of jobs of its size; null unless it waits for room on the nodes, and they are known
 */
public record PendingAnalysis(
        String code,
        String explanation,
        boolean waitsForResources,
        @Nullable Integer nodes,
        List<SmallerRequest> smallerRequests,
        @Nullable ClassWaits waits) {
    private static final int MAX_SMALLER_REQUESTS = 3;

    /** A smaller request, and the number of nodes that could then take the job. */
    public record SmallerRequest(
            List<Change> changes, int nodes, @Nullable Gain gain) {}

    /**
     * Looks at each kind of node that is too small.
     *
     * @param floor the memory per node that earlier runs needed, which no smaller request goes below
     */
    static PendingAnalysis of(JobRecord job, JobOnCluster jobOnCluster, @Nullable Memory floor, WaitFigures figures) {
        // A smaller size does nothing for a job that is held, or waits for another job or for nodes that are down.
        WaitFigures waits = PendingReasons.waitsItsTurn(job.reason()) ? figures : WaitFigures.NONE;
        List<NodeGroup> candidates = EligibleNodes.candidates(jobOnCluster.request(), jobOnCluster.cluster());
        int now = fitting(jobOnCluster, candidates);
        NodeRequirement need = NodeRequirement.of(jobOnCluster.request(), jobOnCluster.cluster());
        List<SmallerRequest> smaller = new ArrayList<>();
        for (NodeGroup group : candidates) {
            if (!need.fits(group) && (floor == null || !floor.exceeds(group.memory()))) {
                List<Change> changes = toFit(jobOnCluster, need, group);
                SmallerRequest request = new SmallerRequest(
                        changes,
                        fitting(jobOnCluster.with(changes), candidates),
                        Gain.of(jobOnCluster, changes, waits));
                if (request.nodes() > now
                        && smaller.stream().noneMatch(other -> other.changes().equals(changes))) {
                    smaller.add(request);
                }
            }
        }
        smaller.sort(Comparator.comparingInt(SmallerRequest::nodes));
        String id = job.run().id().contains("[")
                ? String.valueOf(job.run().arrayId())
                : job.run().id();
        return new PendingAnalysis(
                job.reason(),
                PendingReasons.explain(job.reason(), id),
                PendingReasons.waitsForResources(job.reason()),
                candidates.isEmpty() ? null : now,
                smaller.stream().limit(MAX_SMALLER_REQUESTS).toList(),
                waits.ofQueued(jobOnCluster.sizeClass()));
    }

    private static List<Change> toFit(JobOnCluster jobOnCluster, NodeRequirement need, NodeGroup group) {
        List<Change> changes = new ArrayList<>();
        EffectiveRequest spread = need.widestLayout();
        if (!need.hasCpus(group)) {
            int tasksPerNode = (spread.tasks() + spread.nodes() - 1) / spread.nodes();
            if (need.usableCpus(group) >= tasksPerNode) {
                changes.add(new Change.OfCount(Change.Count.CPUS_PER_TASK, need.usableCpus(group) / tasksPerNode));
            } else if (jobOnCluster.request().ntasksPerNode() != null) {
                changes.add(new Change.OfCount(
                        Change.Count.NTASKS_PER_NODE, Math.max(1, group.cpus() * tasksPerNode / need.cpus())));
            } else {
                changes.add(new Change.OfCount(
                        Change.Count.NTASKS, Math.max(1, group.cpus() * tasksPerNode / need.cpus()) * spread.nodes()));
            }
        }
        NodeRequirement after = NodeRequirement.of(jobOnCluster.with(changes).request(), jobOnCluster.cluster());
        Memory needed = after.memory() == null ? null : after.on(group).memoryPerNode();
        if (needed != null && needed.exceeds(group.memory())) {
            changes.add(after.on(group).memoryAtMost(group.memory()));
        }
        return changes;
    }

    private static int fitting(JobOnCluster jobOnCluster, List<NodeGroup> candidates) {
        NodeRequirement need = NodeRequirement.of(jobOnCluster.request(), jobOnCluster.cluster());
        return candidates.stream().filter(need::fits).mapToInt(NodeGroup::count).sum();
    }
}
