package sadvise.job;

import java.util.Set;

/**
 * Who submits. Groups and accounts are empty when unknown.
 *
 * @param tiedToPartitions whether an association of theirs is for one partition only
 */
public record User(
        String name,
        Set<String> groups,
        Set<String> accounts,
        String defaultAccount,
        String defaultQos,
        boolean tiedToPartitions) {
    public User {
        groups = Set.copyOf(groups);
        accounts = Set.copyOf(accounts);
    }

    public User(String name, Set<String> groups, Set<String> accounts, String defaultAccount, String defaultQos) {
        this(name, groups, accounts, defaultAccount, defaultQos, false);
    }

    public static User named(String name) {
        return new User(name, Set.of(), Set.of(), "", "");
    }

    /** The account that a request runs under. For one that is not the user's, Slurm takes their default or refuses the job. */
    public String accountFor(Request request) {
        return request.account().isEmpty() || lacksAccountOf(request) ? defaultAccount : request.account();
    }

    /** Whether the user's accounts are known, and the request names another. */
    public boolean lacksAccountOf(Request request) {
        return !request.account().isEmpty()
                && !accounts.isEmpty()
                && accounts.stream().noneMatch(request.account()::equalsIgnoreCase);
    }

    public String qosFor(Request request) {
        return request.qos().isEmpty() ? defaultQos : request.qos();
    }
}
