package sadvise.policy;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.cluster.Partition;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.rule.JobOnCluster;

/** A set of jobs, by who submits them and where. Each list that is not empty is one test. */
public record JobSelector(
        Set<String> users, Set<String> groups, Set<String> accounts, Set<String> partitions, Set<String> qos) {
    public static final JobSelector EMPTY = new JobSelector(Set.of(), Set.of(), Set.of(), Set.of(), Set.of());

    /** Whether a job passes every test. A job that may run in several partitions is in each of them. */
    boolean matchesAll(JobOnCluster job) {
        return criteria(job, false).allMatch(test -> test.wanted.isEmpty() || test.matches());
    }

    /** Whether a job passes any test. Naming an exempt partition beside another does not exempt it. */
    boolean matchesAny(JobOnCluster job) {
        return criteria(job, true).anyMatch(Criterion::matches);
    }

    private record Criterion(Set<String> wanted, Collection<String> actual, boolean all) {
        boolean matches() {
            return all ? !actual.isEmpty() && wanted.containsAll(actual) : !Collections.disjoint(wanted, actual);
        }
    }

    private Stream<Criterion> criteria(JobOnCluster job, boolean everyPartition) {
        User user = job.submission().user();
        Request request = job.request();
        List<String> in = request.partitions().isEmpty()
                ? job.cluster().partitionsFor(request).stream()
                        .map(Partition::name)
                        .toList()
                : request.partitions();
        // Slurm folds the case of accounts and QOS names.
        String account =
                (request.account().isEmpty() ? user.defaultAccount() : request.account()).toLowerCase(Locale.ROOT);
        String ownQos = (request.qos().isEmpty() ? user.defaultQos() : request.qos()).toLowerCase(Locale.ROOT);
        return Stream.of(
                new Criterion(users, List.of(user.name()), false),
                new Criterion(groups, user.groups(), false),
                new Criterion(accounts, List.of(account), false),
                new Criterion(partitions, in, everyPartition),
                new Criterion(qos, List.of(ownQos), false));
    }
}
