package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.text.HostList;

/** Which of a job's steps ran at once, and the most that they came to together. */
final class StepOverlap {
    /** Past this many nodes over all steps, naming each would take seconds, and steps count as if they shared nodes. */
    private static final long MAX_NAMED_NODES = 1_000_000;

    private record Event(Instant at, int order, Step step, int sign) {}

    private final List<Event> events = new ArrayList<>();
    private final boolean namesNodes;

    /** Steps without times ran in turn if the job was long enough for that, and otherwise at once. */
    StepOverlap(List<Step> steps, @Nullable Duration jobElapsed) {
        namesNodes = steps.stream().mapToLong(Step::nodes).sum() <= MAX_NAMED_NODES;
        List<Step> launched = steps.stream().filter(Step::isLaunched).toList();
        boolean timed = launched.stream().allMatch(step -> step.start() != null && step.end() != null);
        boolean inTurn = !timed
                && jobElapsed != null
                && launched.stream().allMatch(step -> step.elapsed() != null)
                && launched.stream()
                                .mapToLong(step ->
                                        Objects.requireNonNull(step.elapsed()).toSeconds() - 1)
                                .sum()
                        <= jobElapsed.toSeconds();
        for (Step step : steps) {
            Instant start = step.start();
            Instant end = step.end();
            if (!step.isLaunched() || !(timed || inTurn)) {
                events.add(new Event(Instant.MIN, 0, step, 1));
            } else if (timed && start != null && end != null && end.isAfter(start)) {
                // Times are whole seconds, so a step that starts as another ends comes after it.
                events.add(new Event(start, 2, step, 1));
                events.add(new Event(end, 0, step, -1));
            } else {
                Instant at = timed && start != null ? start : Instant.EPOCH;
                events.add(new Event(at, 1, step, 1));
                events.add(new Event(at, 1, step, -1));
            }
        }
        events.sort(Comparator.comparing(Event::at).thenComparingInt(Event::order));
    }

    long most(ToLongFunction<Step> amount) {
        double now = 0;
        double most = 0;
        for (Event event : events) {
            now += event.sign() * (double) amount.applyAsLong(event.step());
            most = Math.max(most, now);
        }
        return (long) most;
    }

    /** The most on any one node. A step whose nodes are unknown may have been on the fullest. */
    long mostOnOneNode(ToLongFunction<Step> amount) {
        Map<String, Double> byNode = new HashMap<>();
        double anywhere = 0;
        double most = 0;
        for (Event event : events) {
            double change = event.sign() * (double) amount.applyAsLong(event.step());
            List<String> nodes = change == 0 ? List.of() : nodesOf(event.step());
            if (nodes.isEmpty() && change != 0) {
                anywhere += change;
                most = Math.max(
                        most,
                        anywhere
                                + byNode.values().stream()
                                        .mapToDouble(load -> load)
                                        .max()
                                        .orElse(0));
            }
            for (String node : nodes) {
                most = Math.max(most, anywhere + byNode.merge(node, change, Double::sum));
            }
        }
        return (long) most;
    }

    private List<String> nodesOf(Step step) {
        return namesNodes ? HostList.expand(step.nodeList()) : List.of();
    }

    /** The most nodes that were worked on at once. */
    long mostNodes() {
        Map<String, Integer> busy = new HashMap<>();
        long unnamed = 0;
        long most = 1;
        for (Event event : events) {
            Step step = event.step();
            List<String> nodes = step.isExtern() ? List.of() : nodesOf(step);
            if (nodes.isEmpty() && step.isLaunched()) {
                unnamed += (long) event.sign() * step.nodes();
            }
            nodes.forEach(node ->
                    busy.merge(node, event.sign(), (before, change) -> before + change == 0 ? null : before + change));
            most = Math.max(most, unnamed + busy.size());
        }
        return most;
    }
}
