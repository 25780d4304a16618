package sadvise.estimate.choice;

import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.job.Request;
import sadvise.job.Submission;

/**
 * A submission on its cluster, with the shares of a request at which a change is advised.
 *
 * @param memOver memory use below this is an over-request
 * @param memNearLimit memory use above this is near the limit
 * @param timeOver run time below this is an over-request
 * @param cpuIdle CPU efficiency below this is idle
 * @param timeGuarded whether a time limit that is cut too far would be restored
 */
public record JobToSize(
        Submission submission,
        Cluster cluster,
        EffectiveRequest effective,
        double memOver,
        double memNearLimit,
        double timeOver,
        double cpuIdle,
        boolean timeGuarded) {
    Request request() {
        return submission.request();
    }

    EligibleNodes eligibleNodes() {
        return EligibleNodes.of(request(), submission.user(), cluster);
    }
}
