package sadvise.rule.cluster;

import java.util.List;
import java.util.function.ToIntFunction;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.NodeRequirement;
import sadvise.job.ArrayRequest;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** An array that can fill most of a partition leaves little for anyone else. */
final class ArrayThrottle implements Rule<ClusterRuleInputs> {
    @Override
    public String name() {
        return "array-throttle";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        ArrayRequest array = inputs.request().array();
        EffectiveRequest effective = inputs.effective();
        if (array == null || inputs.eligible().nodes().isEmpty()) {
            return List.of();
        }
        // GPUs are what runs out for a GPU job, so its share is counted in them.
        boolean gpus = effective.gpus() > 0;
        ToIntFunction<NodeGroup> units = gpus ? group -> group.gpuCount("") : NodeGroup::cpus;
        Request anywhere = inputs.request().toBuilder().constraint("").build();
        long total = EligibleNodes.candidates(anywhere, inputs.cluster()).stream()
                .mapToLong(group -> (long) group.count() * units.applyAsInt(group))
                .sum();
        int wholeNode = inputs.eligible().nodes().stream().mapToInt(units).min().orElseThrow();
        long each = effective.wholeNodes()
                ? (long) effective.nodes() * wholeNode
                : gpus ? effective.gpus() : effective.cpus();
        long taken = Math.min(Math.min(array.width(), concurrentCapacity(inputs)) * each, userCap(inputs, gpus));
        long allowed = (long) (total * inputs.job().ruleSettings().thresholds().arrayShare());
        if (each == 0 || taken <= allowed || allowed < each) {
            return List.of();
        }
        String message = array.tasks() + " tasks could hold " + taken + " of the " + total + (gpus ? " GPUs" : " CPUs")
                + " at once";

        return List.of(Finding.of(
                name(), Severity.WARNING, FindingTopic.ARRAY, message, 0.3, array.throttledTo(allowed / each)));
    }

    /** How many tasks the nodes could hold at once. */
    private static long concurrentCapacity(ClusterRuleInputs inputs) {
        NodeRequirement need = inputs.need();
        Memory memory = inputs.cluster().scheduling().reservesMemory() ? need.memory() : null;
        long slots = 0;
        for (NodeGroup group : inputs.eligible().nodes()) {
            long perNode = need.widestLayout().wholeNodes() ? 1 : group.cpus() / need.cpus();
            perNode = need.gpus() == 0 ? perNode : Math.min(perNode, group.gpuCount(need.gpuType()) / need.gpus());
            perNode = memory == null
                    ? perNode
                    : Math.min(perNode, (long) group.memory().ratioTo(memory));
            slots += perNode * group.count();
        }
        return slots / need.widestLayout().nodes();
    }

    private static long userCap(ClusterRuleInputs inputs, boolean gpus) {
        return inputs.eligible().limits().stream()
                .mapToLong(limits -> {
                    Integer cap =
                            gpus ? limits.perUser().gpus() : limits.perUser().cpus();
                    return cap == null ? Long.MAX_VALUE : cap;
                })
                .max()
                .orElse(Long.MAX_VALUE);
    }
}
