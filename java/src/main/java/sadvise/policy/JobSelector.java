package sadvise.policy;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.rule.JobOnCluster;

/** A set of jobs, by who submits them and where. Each list that is not empty is one criterion. */
public record JobSelector(
        Set<String> users, Set<String> groups, Set<String> accounts, Set<String> partitions, Set<String> qos) {

    /** Whether a job matches every criterion. A job that may run in several partitions is in each of them. */
    boolean matchesAll(JobOnCluster job) {
        return criteria(job, false).allMatch(criterion -> criterion.wanted.isEmpty() || criterion.matches());
    }

    /** Whether a job matches any criterion. Naming an exempt partition beside another does not exempt it. */
    boolean matchesAny(JobOnCluster job) {
        return criteria(job, true).anyMatch(Criterion::matches);
    }

    /** Whether matching may depend on a user's default account or QOS. */
    boolean needsAssociations() {
        return !accounts.isEmpty() || !qos.isEmpty();
    }

    private record Criterion(Set<String> wanted, Collection<String> actual, boolean all) {
        boolean matches() {
            return all ? !actual.isEmpty() && wanted.containsAll(actual) : !Collections.disjoint(wanted, actual);
        }
    }

    private Stream<Criterion> criteria(JobOnCluster job, boolean everyPartition) {
        User user = job.submission().user();
        Request request = job.request();

        // Slurm folds the case of accounts and QOS names.
        String account = user.accountFor(request).toLowerCase(Locale.ROOT);
        String ownQos = user.qosFor(request).toLowerCase(Locale.ROOT);
        return Stream.of(
                new Criterion(users, List.of(user.name()), false),
                new Criterion(groups, user.groups(), false),
                new Criterion(accounts, List.of(account), false),
                new Criterion(partitions, job.cluster().partitionNamesFor(request), everyPartition),
                new Criterion(qos, List.of(ownQos), false));
    }
}
