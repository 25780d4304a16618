package sadvise.system;

import java.util.List;

/** A Unix group, with the members that the group database lists. */
public record UnixGroup(long gid, List<String> members) {}
