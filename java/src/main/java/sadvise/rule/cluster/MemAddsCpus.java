package sadvise.rule.cluster;

import java.util.List;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.JobLimits;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Above MaxMemPerCPU, Slurm adds CPUs to a job without a word, and bills them. */
final class MemAddsCpus implements Rule<ClusterRuleInputs> {
    @Override
    public String name() {
        return "mem-adds-cpus";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        EffectiveRequest effective = inputs.effective();
        List<JobLimits> limits = inputs.eligible().limits();
        MemoryRequest memory = effective.memory();
        Memory perNode = effective.memoryPerNode();
        Memory cap = limits.size() == 1 ? limits.get(0).memoryPerCpu() : null;
        if (cap == null
                || memory == null
                || perNode == null
                || effective.wholeNodes()
                || memory.kind() == MemoryRequest.Kind.PER_GPU) {
            return List.of();
        }
        int asked = effective.cpusPerNode();
        long given = memory.kind() == MemoryRequest.Kind.PER_CPU
                ? asked * (long) Math.ceil(memory.amount().ratioTo(cap))
                : (long) Math.ceil(perNode.ratioTo(cap));
        Change.OfMemory change = new Change.OfMemory(
                new MemoryRequest(memory.kind(), memory.kind() == MemoryRequest.Kind.PER_CPU ? cap : cap.times(asked)));
        Memory floor = inputs.floor();
        if (given <= asked || (floor != null && !effective.perNode(change).exceeds(floor))) {
            return List.of();
        }
        String message = inputs.askedMemory() + " is over the limit of " + cap.option()
                + " per CPU, so Slurm will allocate and bill " + given + " CPUs"
                + (effective.nodes() > 1 ? " a node" : "")
                + " instead of " + asked;
        return List.of(
                Finding.of(name(), Severity.WARNING, FindingTopic.MEMORY, message, 1 - asked / (double) given, change));
    }
}
