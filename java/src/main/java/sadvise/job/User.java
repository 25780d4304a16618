package sadvise.job;

import java.util.Set;

/** Who submits. Groups and accounts are empty when unknown. */
public record User(String name, Set<String> groups, Set<String> accounts, String defaultAccount, String defaultQos) {
    public User {
        groups = Set.copyOf(groups);
        accounts = Set.copyOf(accounts);
    }

    public static User named(String name) {
        return new User(name, Set.of(), Set.of(), "", "");
    }
}
