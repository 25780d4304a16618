package sadvise.render.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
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
            Optional<String> obstacle = whyLeftOut(limit, bounds);
            if (obstacle.isPresent()) {
                leftOut.add(limit.name() + ": " + obstacle.get());
                continue;
            }
            if (limit.needsHistory()) {
                leftOut.add(limit.name() + ": its ratios and rules, which need history or the advisor");
            }
            widest = Math.max(
                    widest,
                    bounds.stream()
                            .filter(bound -> bound.measure() == LimitMeasure.ARRAY_WIDTH)
                            .mapToLong(LimitCondition.Maximum::amount)
                            .max()
                            .orElse(0));
            limits.append(limit(limit, bounds, groups));
        }
        String data = leftOut.stream()
                        .map(line -> "-- Left out: " + Escapes.text(line) + "\n")
                        .collect(Collectors.joining())
                + "local SHORTEST_REASON = " + Policy.SHORTEST_REASON + "\nlocal WIDEST_ARRAY = " + widest
                + "\nlocal DEFAULT_PARTITION = "
                + string(cluster.partitions().stream()
                        .filter(Partition::isDefault)
                        .map(Partition::name)
                        .findFirst()
                        .orElse(""))
                + "\nlocal PARTITIONS = {\n"
                + cluster.partitions().stream()
                        .map(partition -> partition(partition, cluster))
                        .collect(Collectors.joining())
                + "}\nlocal LIMITS = {\n" + limits + "}";
        return new LuaPolicy(template().replace("--@DATA@", data), leftOut);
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
        boolean takesReason = limit.action() == LimitAction.JUSTIFY;
        StringBuilder text = new StringBuilder("  {\n    takes_reason = " + takesReason + ",\n    only = "
                + selector(limit.appliesTo(), groups) + ",\n    exempt = " + selector(limit.exempt(), groups) + ",\n");
        text.append(
                limit.from() == null ? "" : "    from = " + string(limit.from().toString()) + ",\n");
        text.append(
                        limit.until() == null
                                ? ""
                                : "    until_ = " + string(limit.until().toString()) + ",\n")
                .append("    bounds = {\n");
        for (LimitCondition.Maximum bound : bounds) {
            String message = Stream.of(
                            "The site's limit \"" + limit.name() + "\" allows at most "
                                    + bound.measure().describe(bound.amount()) + ".",
                            limit.message(),
                            limit.link(),
                            takesReason ? "To submit it as it is, set SADVISE_REASON=\"why it needs this\"." : "")
                    .filter(part -> !part.isEmpty())
                    .map(Escapes::text)
                    .collect(Collectors.joining(" "));
            text.append("      { measure = ")
                    .append(string(bound.measure().name().toLowerCase(Locale.ROOT)))
                    .append(", most = ")
                    .append(bound.amount())
                    .append(", message = ")
                    .append(string(message))
                    .append(" },\n");
        }
        return text + "    },\n  },\n";
    }

    private static String selector(JobSelector audience, Map<String, UnixGroup> groups) {
        List<String> members = audience.groups().stream()
                .map(groups::get)
                .filter(Objects::nonNull)
                .flatMap(group -> Stream.concat(
                        Stream.of("gid " + group.gid()),
                        group.members().stream().map(member -> "user " + member)))
                .toList();
        return "{" + set("users", audience.users())
                + (audience.groups().isEmpty() ? "" : members.isEmpty() ? " groups = {}," : set("groups", members))
                + set("accounts", audience.accounts()) + set("partitions", audience.partitions())
                + set("qos", audience.qos()) + " }";
    }

    private static String set(String name, Collection<String> values) {
        return values.isEmpty()
                ? ""
                : " " + name + " = {"
                        + values.stream()
                                .distinct()
                                .sorted()
                                .map(value -> " [" + string(value) + "] = true,")
                                .collect(Collectors.joining())
                        + " },";
    }

    private static String partition(Partition partition, Cluster cluster) {
        Request plain = Request.builder().partitions(List.of(partition.name())).build();
        MemoryPolicy memory = partition.memory().orElse(cluster.scheduling().memory());
        MemoryRequest byDefault = memory.byDefault();
        EligibleNodes offer = EligibleNodes.of(plain, User.named(""), cluster);
        Duration defaultTime = EffectiveRequest.of(plain, cluster).time();
        Duration maxTime = offer.maxTime();
        Memory perGpu = memory.defaultPerGpu();
        StringBuilder text = new StringBuilder("  [" + string(partition.name()) + "] = {");
        if (byDefault != null) {
            text.append(field(
                    byDefault.kind() == MemoryRequest.Kind.PER_NODE ? "mem_per_node" : "mem_per_cpu",
                    byDefault.amount().mib()));
        }
        long smallestMemory = offer.nodes().stream()
                .mapToLong(group -> group.memory().mib())
                .min()
                .orElse(0);
        return text.append(field("mem_per_gpu", perGpu == null ? 0 : perGpu.mib()))
                .append(field("default_time", defaultTime == null ? 0 : defaultTime.toMinutes()))
                .append(field("max_time", maxTime == null ? 0 : maxTime.toMinutes()))
                .append(field("smallest_memory", smallestMemory))
                .append(field(
                        "most_cpus",
                        offer.nodes().stream().mapToInt(NodeGroup::cpus).max().orElse(0)))
                .append(field(
                        "fewest_cpus",
                        offer.nodes().stream().mapToInt(NodeGroup::cpus).min().orElse(0)))
                .append(" },\n")
                .toString();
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

    private static String template() {
        try (InputStream in =
                Objects.requireNonNull(LuaPolicy.class.getResourceAsStream("/sadvise/policy/job_submit.lua"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
