package sadvise.analysis.history;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.estimate.Resource;
import sadvise.history.RunState;
import sadvise.job.MemoryRequest;
import sadvise.script.workflow.StepResource;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;

/**
 * What an export asks for one step of a workflow.
 *
 * @param isCut whether the first attempt gets less memory or time than the step once asked for
 */
public record StepRequest(Map<StepResource, Attempts> amounts, boolean isCut) {
    private static final double SECONDS_PER_MINUTE = 60;

    /** The amounts of the first attempt and of any later one. */
    public record Attempts(long first, long retry) {
        Attempts orLarger(Attempts other) {
            return new Attempts(Math.max(first, other.first), Math.max(retry, other.retry));
        }

        Attempts dividedBy(double divisor) {
            return new Attempts((long) Math.ceil(first / divisor), (long) Math.ceil(retry / divisor));
        }
    }

    /** The advised request of a family, in the resources that an engine's export sets. */
    public static StepRequest of(FamilySummary family, WorkflowEngine engine, Cluster cluster) {
        EffectiveRequest advised = EffectiveRequest.of(family.advised(), Cluster.UNKNOWN);
        EligibleNodes nodes = EligibleNodes.of(family.advised(), family.latest().user(), cluster);
        Map<StepResource, Attempts> amounts = new EnumMap<>(StepResource.class);
        MemoryRequest memory = family.advised().memory();
        boolean perCpu = memory != null
                && memory.kind() == MemoryRequest.Kind.PER_CPU
                && engine.exports(StepResource.MEMORY_PER_CPU);
        boolean isCut = false;
        for (Resource resource : Resource.ALL) {
            StepResource key = resource == Resource.TIME
                    ? StepResource.TIME
                    : perCpu ? StepResource.MEMORY_PER_CPU : StepResource.MEMORY;
            double first = first(family, resource, resource.asked(advised), engine);
            if (first > 0 && engine.exports(key)) {
                double earlier = family.runs().stream()
                        .mapToDouble(resource::asked)
                        .max()
                        .orElse(0);
                // The earlier request is known to work, so that a wrong cut costs one attempt however deep it was.
                double retry = Math.max(first, Math.min(Math.max(earlier, 2 * first), resource.mostOf(nodes)));
                double unit = resource == Resource.TIME ? SECONDS_PER_MINUTE : perCpu ? advised.cpusPerNode() : 1;
                amounts.put(key, new Attempts((long) first, (long) retry).dividedBy(unit));
                isCut |= first < earlier;
            }
        }
        if (engine.exports(StepResource.CPUS) && setsCpus(family)) {
            amounts.put(StepResource.CPUS, new Attempts(advised.cpus(), advised.cpus()));
        }
        return new StepRequest(amounts, isCut);
    }

    /** Families that come to one name share a step, which must hold the largest of them. */
    public StepRequest orLarger(StepRequest other) {
        Map<StepResource, Attempts> both = new EnumMap<>(StepResource.class);
        both.putAll(amounts);
        other.amounts.forEach((resource, attempts) -> both.merge(resource, attempts, Attempts::orLarger));
        return new StepRequest(both, isCut || other.isCut);
    }

    /** With no advice, a step that sizes each job for itself must not be held to the request of its latest. */
    private static double first(FamilySummary family, Resource resource, double latest, WorkflowEngine engine) {
        if (resource.of(family.size()) > 0) {
            return resource == Resource.TIME && latest < resource.asked(family.last())
                    ? engine.limitFor((long) Math.ceil(latest / SECONDS_PER_MINUTE)) * SECONDS_PER_MINUTE
                    : latest;
        }
        return family.runs().stream()
                .filter(run -> run.state() == RunState.COMPLETED && resource.needed(run) > latest)
                .mapToDouble(resource::asked)
                .reduce(latest, Math::max);
    }

    /** Accounting counts the CPUs of all tasks and whole cores, so a workflow keeps its own count unless that has changed. */
    private static boolean setsCpus(FamilySummary family) {
        List<Integer> counts = family.runs().stream()
                .map(run -> run.allocation().cpus())
                .distinct()
                .toList();
        boolean converted = WorkflowStep.of(family.latest()) == null;
        return !counts.contains(0) && (converted || family.size().cpus() != null || counts.size() > 1);
    }
}
