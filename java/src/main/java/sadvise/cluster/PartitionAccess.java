package sadvise.cluster;

import java.util.Collections;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.job.Request;
import sadvise.job.User;

/**
 * Who may use a partition. An empty allow list allows all.
 *
 * @param available false when the partition is not up, hidden, for root only, or needs a reservation
 */
public record PartitionAccess(
        boolean available,
        Set<String> allowGroups,
        Set<String> allowAccounts,
        Set<String> denyAccounts,
        Set<String> allowQos,
        Set<String> denyQos) {
    public static final PartitionAccess OPEN =
            new PartitionAccess(true, Set.of(), Set.of(), Set.of(), Set.of(), Set.of());

    /** Whether the request is known to be let in. A restriction that cannot be checked counts as closed. */
    public boolean admits(User user, Request request) {

        return available
                && (allowGroups.isEmpty() || !Collections.disjoint(allowGroups, user.groups()))
                && isAllowed(user.accountFor(request), allowAccounts, denyAccounts)
                && isAllowed(user.qosFor(request), allowQos, denyQos);
    }

    boolean restrictsAccountOrQos() {
        return Stream.of(allowAccounts, denyAccounts, allowQos, denyQos).anyMatch(names -> !names.isEmpty());
    }

    private static boolean isAllowed(String value, Set<String> allow, Set<String> deny) {
        return allow.isEmpty() ? deny.isEmpty() || (!value.isEmpty() && !deny.contains(value)) : allow.contains(value);
    }
}
