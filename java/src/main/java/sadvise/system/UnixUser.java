package sadvise.system;

import java.util.Set;

/** A Unix account and its groups. */
public record UnixUser(String name, Set<String> groups) {}
