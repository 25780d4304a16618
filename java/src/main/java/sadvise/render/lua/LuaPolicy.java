package sadvise.render.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.job.BundledText;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitAction;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitMeasure;
import sadvise.policy.Policy;
import sadvise.system.UnixGroup;
import sadvise.system.terminal.Escapes;

/**
 * The limits that can be enforced inside slurmctld, as a {@code job_submit.lua}. It runs under the controller's locks,
 * so everything that it needs is written into it.
 *
 * @param leftOut each limit, or part of one, that is not in it, and why
 */
public record LuaPolicy(String text, List<String> leftOut) {

    public static LuaPolicy of(Policy policy, Cluster cluster, Map<String, UnixGroup> groups) {
        List<String> leftOut = new ArrayList<>();
        StringBuilder limits = new StringBuilder();
        long widest = 0;
        for (Limit limit : policy.limits()) {
            List<LimitCondition.Maximum> bounds = limit.conditions().stream()
                    .filter(LimitCondition.Maximum.class::isInstance)
                    .map(LimitCondition.Maximum.class::cast)
                    .toList();
            Optional<String> whyLeftOut = whyLeftOut(limit, bounds);
            if (whyLeftOut.isPresent()) {
                leftOut.add(limit.name() + ": " + whyLeftOut.get());
                continue;
            }
            if (limit.needsHistory()) {
                leftOut.add(limit.name() + ": its ratios and rules, which need history or the advisor");
            }
            for (LimitCondition.Maximum bound : bounds) {
                widest = Math.max(widest, bound.measure() == LimitMeasure.ARRAY_WIDTH ? bound.amount() : 0);
            }
            limits.append(limit(limit, bounds, groups));
        }
        List<Partition> defaults = cluster.partitionsFor(Request.builder().build());
        String data = joined(leftOut, line -> "-- Left out: " + Escapes.text(line) + "\n") + "local SHORTEST_REASON = "
                + Policy.SHORTEST_REASON + "\nlocal WIDEST_ARRAY = " + widest + "\nlocal DEFAULT_PARTITION = "
                + string(defaults.isEmpty() ? "" : defaults.get(0).name()) + "\nlocal PARTITIONS = {\n"
                + joined(cluster.partitions(), partition -> partition(partition, cluster)) + "}\nlocal LIMITS = {\n"
                + limits + "}";
        return new LuaPolicy(BundledText.read("/sadvise/policy/job_submit.lua").replace("--@DATA@", data), leftOut);
    }

    private static Optional<String> whyLeftOut(Limit limit, List<LimitCondition.Maximum> bounds) {
        if (bounds.isEmpty()) {
            return Optional.of("it needs history or the advisor");
        }
        return Optional.ofNullable(
                switch (limit.action()) {
                    case WARN -> limit.escalation() == null ? "it only warns" : "it needs the count of warnings";
                    case CAP -> "a cap needs history, to keep above what the job needs";
                    case JUSTIFY, REFUSE -> null;
                });
    }

    private static String limit(Limit limit, List<LimitCondition.Maximum> bounds, Map<String, UnixGroup> groups) {
        return "  {\n    takes_reason = " + (limit.action() == LimitAction.JUSTIFY) + ",\n    only = "
                + selector(limit.appliesTo(), groups) + ",\n    exempt = " + selector(limit.exempt(), groups) + ",\n"
                + (limit.from() == null
                        ? ""
                        : "    from = " + string(limit.from().toString()) + ",\n")
                + (limit.until() == null
                        ? ""
                        : "    until_ = " + string(limit.until().toString()) + ",\n")
                + "    bounds = {\n" + joined(bounds, bound -> bound(limit, bound)) + "    },\n  },\n";
    }

    private static String bound(Limit limit, LimitCondition.Maximum bound) {
        String allows = "The site's limit \"" + limit.name() + "\" allows at most "
                + bound.measure().describe(bound.amount()) + ".";
        String howToOverride = limit.action() == LimitAction.JUSTIFY
                ? "To submit it as it is, set SADVISE_REASON=\"why it needs this\"."
                : "";
        String message = Stream.of(allows, limit.message(), limit.link(), howToOverride)
                .filter(part -> !part.isEmpty())
                .map(Escapes::text)
                .collect(Collectors.joining(" "));
        return "      { measure = " + string(bound.measure().name().toLowerCase(Locale.ROOT)) + ", most = "
                + bound.amount() + ", message = " + string(message) + " },\n";
    }

    private static String selector(JobSelector selector, Map<String, UnixGroup> groups) {
        List<String> members = selector.groups().stream()
                .map(groups::get)
                .filter(Objects::nonNull)
                .flatMap(group -> Stream.concat(
                        Stream.of("gid " + group.gid()),
                        group.members().stream().map(member -> "user " + member)))
                .toList();
        return "{" + set("users", selector.users())
                + (selector.groups().isEmpty() ? "" : members.isEmpty() ? " groups = {}," : set("groups", members))
                + set("accounts", selector.accounts()) + set("partitions", selector.partitions())
                + set("qos", selector.qos()) + " }";
    }

    private static String set(String name, Collection<String> values) {
        String entries = joined(new TreeSet<>(values), value -> " [" + string(value) + "] = true,");
        return values.isEmpty() ? "" : " " + name + " = {" + entries + " },";
    }

    private static <T> String joined(Collection<T> items, Function<T, String> format) {
        return items.stream().map(format).collect(Collectors.joining());
    }

    private static String partition(Partition partition, Cluster cluster) {
        Request plain = Request.builder().partitions(List.of(partition.name())).build();
        MemoryPolicy memory = partition.memory().orElse(cluster.scheduling().memory());
        MemoryRequest byDefault = memory.byDefault();
        EligibleNodes eligible = EligibleNodes.of(plain, User.named(""), cluster);
        Duration defaultTime = EffectiveRequest.of(plain, cluster).time();
        Duration maxTime = eligible.maxTime();
        Memory perGpu = memory.defaultPerGpu();
        boolean perNode = byDefault != null && byDefault.kind() == MemoryRequest.Kind.PER_NODE;
        List<NodeGroup> nodes = eligible.nodes();
        return "  [" + string(partition.name()) + "] = {"
                + field(
                        perNode ? "mem_per_node" : "mem_per_cpu",
                        byDefault == null ? 0 : byDefault.amount().mib())
                + field("mem_per_gpu", perGpu == null ? 0 : perGpu.mib())
                + field("default_time", defaultTime == null ? 0 : defaultTime.toMinutes())
                + field("max_time", maxTime == null ? 0 : maxTime.toMinutes())
                + field(
                        "smallest_memory",
                        nodes.isEmpty() ? 0 : eligible.tiers().get(0).memory().mib())
                + field(
                        "most_cpus",
                        nodes.stream().mapToInt(NodeGroup::cpus).max().orElse(0))
                + field(
                        "fewest_cpus",
                        nodes.stream().mapToInt(NodeGroup::cpus).min().orElse(0)) + " },\n";
    }

    private static String field(String name, long value) {
        return value == 0 ? "" : " " + name + " = " + value + ",";
    }

    /** A Lua string in which every byte that could end it or act is a decimal escape. */
    private static String string(String text) {
        StringBuilder lua = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            lua.append(
                    b < ' ' || b > '~' || b == '"' || b == '\\'
                            ? String.format(Locale.ROOT, "\\%03d", b & 0xff)
                            : String.valueOf((char) b));
        }
        return lua + "\"";
    }
}
