package sadvise.rule;

import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.cluster.Demand;
import sadvise.cluster.Offer;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.Submission;

/** What every rule may see. */
public record Situation(Submission submission, Cluster cluster, Demand demand, Tuning tuning) {
    public static Situation of(Submission submission, Cluster cluster, Tuning tuning) {
        return new Situation(submission, cluster, Demand.of(submission.request(), cluster), tuning);
    }

    /** The changes that leave the job with what it has on its first node. */
    public List<Change> toOneNode() {
        Change oneNode = new Change.OfCount(Change.Count.NODES, 1);
        return request().ntasks() == null
                ? List.of(oneNode)
                : List.of(oneNode, new Change.OfCount(Change.Count.NTASKS, demand.tasksPerNode()));
    }

    /** The same submission after following suggestions. */
    public Situation with(List<Change> changes) {
        return changes.isEmpty() ? this : of(submission.withRequest(request().with(changes)), cluster, tuning);
    }

    public Situation tuned(Tuning other) {
        return new Situation(submission, cluster, demand, other);
    }

    /** Worked out at each call. */
    public Offer offer() {
        return Offer.of(request(), submission.user(), cluster);
    }

    public Request request() {
        return submission.request();
    }
}
