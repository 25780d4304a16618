package sadvise.policy;

import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.User;

/** A request as it would run in one of the partitions that it names. */
public record JobInPartition(Request request, User user, Cluster cluster, JobFigures figures) {
    /** @param partition empty when it is unknown */
    static JobInPartition of(Request request, String partition, User user, Cluster cluster) {
        Request there = partition.isEmpty() ? request : request.withPartitions(List.of(partition));
        return new JobInPartition(there, user, cluster, JobFigures.of(there, user, cluster));
    }

    JobFigures after(Change change) {
        return JobFigures.of(LimitFixes.apply(request, List.of(change)), user, cluster);
    }
}
