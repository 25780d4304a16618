package sadvise.rule;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.BillingWeights;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.estimate.choice.JobToSize;
import sadvise.estimate.waits.SizeClass;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.Submission;

/** What every rule may see. */
public record JobOnCluster(
        Submission submission, Cluster cluster, EffectiveRequest effective, RuleSettings ruleSettings) {
    public static JobOnCluster of(Submission submission, Cluster cluster, RuleSettings ruleSettings) {
        return new JobOnCluster(submission, cluster, EffectiveRequest.of(submission.request(), cluster), ruleSettings);
    }

    /** The changes that leave the job with what it has on its first node. */
    public List<Change> toOneNode() {
        Change oneNode = new Change.OfCount(Change.Count.NODES, 1);
        return request().ntasks() == null
                ? List.of(oneNode)
                : List.of(oneNode, new Change.OfCount(Change.Count.NTASKS, effective.tasksPerNode()));
    }

    /** The same submission after following suggestions. */
    public JobOnCluster with(List<Change> changes) {
        return changes.isEmpty() ? this : of(submission.withRequest(request().with(changes)), cluster, ruleSettings);
    }

    public JobOnCluster withSettings(RuleSettings other) {
        return new JobOnCluster(submission, cluster, effective, other);
    }

    /** Worked out at each call. */
    public EligibleNodes eligibleNodes() {
        return EligibleNodes.of(request(), submission.user(), cluster);
    }

    /** Null where its wait depends on more than its size. */
    public @Nullable SizeClass sizeClass() {
        return SizeClass.of(request(), effective, cluster);
    }

    /** Null where the partition has no weights, or the figure is not sure. */
    public @Nullable Long billingUnits() {
        return BillingWeights.unitsOf(request(), effective, cluster);
    }

    public JobToSize toSize() {
        Thresholds shares = ruleSettings.thresholds();
        return new JobToSize(
                submission,
                cluster,
                effective,
                shares.memOver(),
                shares.memNearLimit(),
                shares.timeOver(),
                shares.cpuIdle(),
                ruleSettings.timeGuarded());
    }

    public Request request() {
        return submission.request();
    }
}
