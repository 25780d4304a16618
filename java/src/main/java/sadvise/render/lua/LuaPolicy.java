package sadvise.render.lua;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.job.BundledText;
import sadvise.job.Request;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitAction;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitMeasure;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.Policy;
import sadvise.policy.SubmitKind;
import sadvise.system.UnixGroup;
import sadvise.system.terminal.Escapes;

/**
 * The limits that can be enforced inside slurmctld, as a {@code job_submit.lua}. It runs under the controller's locks,
 * so everything that it needs is written into it.
 *
 * @param leftOut each limit, or part of one, that is not in it, and why
 */
public record LuaPolicy(String text, List<String> leftOut) {

    /** Exports a policy with the grants that admins have given, which hold in it until they expire. */
    public static LuaPolicy of(
            Policy policy, Cluster cluster, Map<String, UnixGroup> groups, List<LimitOverride> grants) {
        List<String> leftOut = new ArrayList<>();
        List<LuaTable> limits = new ArrayList<>();
        long widest = 0;
        for (Limit limit : policy.limits()) {
            List<LuaTable> bounds = limit.conditions().stream()
                    .flatMap(each -> bound(limit, each).stream())
                    .toList();
            Optional<String> whyLeftOut =
                    bounds.isEmpty() ? Optional.of("it needs history or the advisor") : whyLeftOut(limit);
            if (whyLeftOut.isPresent()) {
                leftOut.add(limit.name() + ": " + whyLeftOut.get());
                continue;
            }
            if (limit.needsHistory()) {
                leftOut.add(limit.name() + ": its ratios, unused hours and rules, which need history or the advisor");
            }
            for (LimitCondition condition : limit.conditions()) {
                if (condition instanceof LimitCondition.Maximum most && most.measure() == LimitMeasure.ARRAY_WIDTH) {
                    widest = Math.max(widest, most.amount());
                }
            }
            limits.add(limit(limit, groups)
                    .put("bounds", LuaTable.listOf(bounds.stream()))
                    .put(
                            "grants",
                            LuaTable.listOf(grants.stream()
                                    .filter(grant -> grant.limit().equals(limit.name()))
                                    .map(LuaPolicy::grant))));
        }
        long widestGranted = grants.stream()
                .flatMap(grant -> grant.sizes().stream())
                .filter(size -> size.measure() == LimitMeasure.ARRAY_WIDTH)
                .mapToLong(MeasuredAmount::amount)
                .max()
                .orElse(0);
        List<Partition> defaults = cluster.partitionsFor(Request.builder().build());
        String data = leftOut.stream()
                        .map(line -> "-- Left out: " + Escapes.text(line) + "\n")
                        .collect(Collectors.joining())
                + "local SHORTEST_REASON = " + Policy.SHORTEST_REASON
                + "\nlocal WIDEST_ARRAY = " + Math.max(widest, widestGranted)
                + "\nlocal DEFAULT_PARTITION = "
                + LuaTable.string(
                        defaults.isEmpty() ? "unknown" : defaults.get(0).name())
                + "\nlocal PARTITIONS = " + LuaPartitions.of(cluster)
                + "\nlocal LIMITS = " + LuaTable.listOf(limits.stream());
        return new LuaPolicy(BundledText.read("/sadvise/policy/job_submit.lua").replace("--@DATA@", data), leftOut);
    }

    private static Optional<String> whyLeftOut(Limit limit) {
        return Optional.ofNullable(
                switch (limit.action()) {
                    case WARN -> limit.escalation() == null ? "it only warns" : "it needs the count of warnings";
                    case CAP -> "a cap needs history, to keep above what the job needs";
                    case JUSTIFY, REFUSE -> null;
                });
    }

    private static LuaTable limit(Limit limit, Map<String, UnixGroup> groups) {
        return new LuaTable()
                .put("name", limit.name())
                .put("takes_reason", limit.action() == LimitAction.JUSTIFY)
                .put("interactive", limit.kind() == null ? null : limit.kind() == SubmitKind.INTERACTIVE)
                .put("only", selector(limit.appliesTo(), groups))
                .put("exempt", selector(limit.exempt(), groups))
                .put("from", Objects.toString(limit.from(), null))
                .put("until_", Objects.toString(limit.until(), null));
    }

    private static Optional<LuaTable> bound(Limit limit, LimitCondition condition) {
        if (condition instanceof LimitCondition.Maximum most) {
            LimitMeasure measure = most.measure();
            return Optional.of(new LuaTable()
                    .put("measure", measure.key())
                    .put("most", most.amount())
                    .put("depends_on_tasks", measure != LimitMeasure.TIME && measure != LimitMeasure.ARRAY_WIDTH)
                    .put("message", message(limit, "allows at most " + measure.describe(most.amount()))));
        }
        if (condition instanceof LimitCondition.MinGpus least) {
            return Optional.of(new LuaTable()
                    .put("measure", "gpus_asked")
                    .put("least", least.count())
                    .put("message", message(limit, "needs at least " + LimitMeasure.GPUS.describe(least.count()))));
        }
        return Optional.empty();
    }

    private static String message(Limit limit, String bound) {
        String howToOverride = limit.action() == LimitAction.JUSTIFY
                ? "To exceed it, give the job the comment \"reason=why it needs this\"."
                : "";
        return Stream.of(
                        "The site's limit \"" + limit.name() + "\" " + bound + ".",
                        limit.message(),
                        limit.link(),
                        howToOverride)
                .filter(part -> !part.isEmpty())
                .map(Escapes::text)
                .collect(Collectors.joining(" "));
    }

    /** The reason is left out, as any user may be able to read the file. */
    private static LuaTable grant(LimitOverride grant) {
        LuaTable most = new LuaTable();
        grant.sizes().forEach(size -> most.put(size.measure().key(), size.amount()));
        return new LuaTable()
                .put("user", grant.account() == null ? grant.user() : null)
                .put("account", grant.account())
                .put("expires", grant.expires().getEpochSecond())
                .put("most", grant.sizes().isEmpty() ? null : most);
    }

    private static LuaTable selector(JobSelector selector, Map<String, UnixGroup> groups) {
        List<String> members = selector.groups().stream()
                .map(groups::get)
                .filter(Objects::nonNull)
                .flatMap(group -> Stream.concat(
                        Stream.of("gid " + group.gid()),
                        group.members().stream().map(member -> "user " + member)))
                .toList();
        return new LuaTable()
                .put("users", unlessEmpty(selector.users()))
                .put("groups", selector.groups().isEmpty() ? null : LuaTable.setOf(members))
                .put("accounts", unlessEmpty(selector.accounts()))
                .put("partitions", unlessEmpty(selector.partitions()))
                .put("qos", unlessEmpty(selector.qos()));
    }

    private static @Nullable LuaTable unlessEmpty(Collection<String> names) {
        return names.isEmpty() ? null : LuaTable.setOf(names);
    }
}
