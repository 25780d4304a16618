package sadvise.policy;

import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import sadvise.job.User;

/** A set of jobs, by who submits them and where. Each list that is not empty is one criterion. */
public record JobSelector(
        Set<String> users, Set<String> groups, Set<String> accounts, Set<String> partitions, Set<String> qos) {

    /** Who runs a job, and where. Slurm folds the case of accounts and QOS names. */
    public record Place(User user, String account, String partition, String qos) {
        public Place {
            account = account.toLowerCase(Locale.ROOT);
            qos = qos.toLowerCase(Locale.ROOT);
        }
    }

    boolean matchesAll(Place place) {
        return (users.isEmpty() || users.contains(place.user.name()))
                && (groups.isEmpty() || !Collections.disjoint(groups, place.user.groups()))
                && (accounts.isEmpty() || accounts.contains(place.account))
                && (partitions.isEmpty() || partitions.contains(place.partition))
                && (qos.isEmpty() || qos.contains(place.qos));
    }

    public boolean matchesAny(Place place) {
        return users.contains(place.user.name())
                || !Collections.disjoint(groups, place.user.groups())
                || accounts.contains(place.account)
                || partitions.contains(place.partition)
                || qos.contains(place.qos);
    }

    /** Whether matching may depend on a user's default account or QOS. */
    boolean needsAssociations() {
        return !accounts.isEmpty() || !qos.isEmpty();
    }
}
