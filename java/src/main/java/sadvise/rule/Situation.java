package sadvise.rule;

import sadvise.cluster.Cluster;
import sadvise.cluster.Demand;
import sadvise.job.Request;
import sadvise.job.Submission;

/** What every rule may see. */
public record Situation(Submission submission, Cluster cluster, Demand demand, Tuning tuning) {
    public static Situation of(Submission submission, Cluster cluster, Tuning tuning) {
        return new Situation(submission, cluster, Demand.of(submission.request(), cluster), tuning);
    }

    public Request request() {
        return submission.request();
    }
}
