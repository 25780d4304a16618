package sadvise.analysis.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.context.DataSources;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.Sstat;
import sadvise.scheduler.slurm.Sstat.Sample;
import sadvise.scheduler.slurm.Sstat.Spread;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.Step;
import sadvise.scheduler.slurm.text.HostList;

/**
 * What a running job is using on each of its nodes.
 *
 * @param estimated whether some step has more tasks than sstat tells apart: it names only the most and least busy
 * @param usage the whole job's so far, its finished steps included
 */
public record RunningUsage(List<NodeUse> nodes, boolean estimated, Usage usage) {
    /** A node with less than this share of the busiest node's work is not working. */
    private static final double WORKING = 0.05;

    /** One node. Its busy CPUs are a mean over the life of each running step. */
    public record NodeUse(String node, double busyCpus, Memory memory, List<String> steps) {}

    /** Asks sstat about a running job. Null for any other job, and, with a note, if sstat has no answer. */
    static @Nullable RunningUsage fetch(JobRecord job, DataSources sources) {
        if (job.run().state() != RunState.RUNNING || !sources.isLive()) {
            return null;
        }
        String cause = job.run().user().equals(sources.terminal().userName())
                ? "sstat has no sample of a running step yet"
                : "sstat shows it only to the job's owner";
        try {
            List<Sample> samples =
                    Sstat.fetch(sources.session().slurm(), job.run().rawId());
            if (!samples.isEmpty()) {
                return of(job, samples);
            }
        } catch (SlurmException e) {
            cause = String.valueOf(e.getMessage());
        }
        sources.terminal().note("live use is unknown: " + cause);
        return null;
    }

    private static RunningUsage of(JobRecord job, List<Sample> samples) {
        Map<String, Double> busy = new HashMap<>();
        Map<String, Double> memory = new HashMap<>();
        Map<String, List<String>> steps = new LinkedHashMap<>();
        HostList.expand(job.nodeList()).forEach(node -> steps.put(node, new ArrayList<>()));
        for (Sample sample : samples) {
            double seconds = Math.max(1, age(job, sample).toSeconds());
            share(sample, sample.cpuSeconds()).forEach((node, used) -> busy.merge(node, used / seconds, Double::sum));
            share(sample, sample.memoryBytes()).forEach((node, used) -> memory.merge(node, used, Double::sum));
            if (!sample.isExtern()) {
                sample.nodes()
                        .forEach(node -> steps.computeIfAbsent(node, name -> new ArrayList<>())
                                .add(sample.step()));
            }
        }
        List<NodeUse> nodes = steps.entrySet().stream()
                .map(node -> new NodeUse(
                        node.getKey(),
                        busy.getOrDefault(node.getKey(), 0.0),
                        new Memory(Math.round(memory.getOrDefault(node.getKey(), 0.0))),
                        node.getValue()))
                .toList();
        return new RunningUsage(
                nodes,
                samples.stream()
                        .anyMatch(sample -> sample.nodes().size() > 1 && sample.tasks() > 2 && !sample.isExtern()),
                usage(job, samples, nodes));
    }

    private static Usage usage(JobRecord job, List<Sample> samples, List<NodeUse> nodes) {
        List<Step> finished = job.steps().stream()
                .filter(step -> step.state().hasEnded()
                        && samples.stream().noneMatch(sample -> sample.step().equals(step.id())))
                .toList();
        Duration running = Duration.ofMillis(Math.round(1000
                * samples.stream()
                        .mapToDouble(sample -> sample.cpuSeconds().total())
                        .sum()));
        Duration cpuTime =
                finished.stream().map(Step::cpuTime).filter(Objects::nonNull).reduce(running, Duration::plus);
        Memory peak = finished.stream()
                .map(Step::peak)
                .filter(Objects::nonNull)
                .reduce(nodes.stream().map(NodeUse::memory).reduce(Memory.ZERO, Memory::plus), Memory::max);
        Memory fullest = Stream.concat(
                        finished.stream().map(Step::peakPerNode).filter(Objects::nonNull),
                        nodes.stream().map(NodeUse::memory))
                .reduce(Memory.ZERO, Memory::max);
        double busiest = nodes.stream().mapToDouble(NodeUse::busyCpus).max().orElse(0);
        int now = (int) nodes.stream()
                .filter(node -> busiest > WORKING
                        ? node.busyCpus() > WORKING * busiest
                        : !node.steps().isEmpty())
                .count();
        int earlier = finished.stream()
                .filter(step -> step.cpuTime() != null
                        && (double) step.cpuTime().toMillis() > WORKING * (double) cpuTime.toMillis())
                .mapToInt(Step::nodes)
                .max()
                .orElse(0);
        return new Usage(
                cpuTime,
                peak.isZero() ? null : peak,
                peak.isZero() ? null : fullest,
                Math.max(now, earlier),
                samples.stream().map(Sample::disk).reduce(Memory.ZERO, Memory::plus),
                samples.stream()
                        .map(Sample::gpuPercent)
                        .filter(Objects::nonNull)
                        // A GPU that is idle at this moment is not one that the job never uses.
                        .map(percent -> (int) Math.max(percent.total(), percent.most()))
                        .reduce(Integer::sum)
                        .orElse(null),
                null);
    }

    private static Duration age(JobRecord job, Sample sample) {
        return job.steps().stream()
                .filter(step -> step.id().equals(sample.step()))
                .map(Step::elapsed)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Objects.requireNonNullElse(job.run().elapsed(), Duration.ZERO));
    }

    /** Gives the largest and smallest task to their nodes, and spreads the rest evenly over the other tasks. */
    private static Map<String, Double> share(Sample sample, Spread figure) {
        Map<String, Double> tasks = new HashMap<>();
        Map<String, Double> amounts = new HashMap<>();
        sample.nodes()
                .forEach(node -> tasks.put(
                        node,
                        Math.max(1, sample.tasks() / (double) sample.nodes().size())));
        for (boolean most : List.of(true, false)) {
            String node = most ? figure.mostNode() : figure.leastNode();
            if (tasks.getOrDefault(node, 0.0) >= 1) {
                tasks.merge(node, -1.0, Double::sum);
                amounts.merge(node, most ? figure.most() : figure.least(), Double::sum);
            }
        }
        double rest = Math.max(
                0,
                figure.total()
                        - amounts.values().stream()
                                .mapToDouble(amount -> amount)
                                .sum());
        double others = tasks.values().stream().mapToDouble(count -> count).sum();
        tasks.forEach((node, count) -> amounts.merge(node, others == 0 ? 0 : rest * count / others, Double::sum));
        return amounts;
    }
}
