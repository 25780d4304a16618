package sadvise.rule.cluster;

import java.util.List;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.JobLimits;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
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
                || inputs.need().memory() == null
                || effective.wholeNodes()
                || memory.kind() == MemoryRequest.Kind.PER_GPU) {
            return List.of();
        }
        boolean perCpu = memory.kind() == MemoryRequest.Kind.PER_CPU;
        Request request = inputs.request();
        Request rewritten = perCpu
                ? request.withCpusPerTask((int) Math.min(
                        1 << 30, request.taskCpus() * Math.ceil(memory.amount().ratioTo(cap))))
                : request.withMinCpus((int) Math.ceil(perNode.ratioTo(cap)));
        // The added CPUs may be hyperthreads of a core that the job holds anyway.
        int asked = effective.allocation().cpus() / effective.nodes();
        int given =
                EffectiveRequest.of(rewritten, inputs.cluster()).allocation().cpus() / effective.nodes();
        int usable = effective.allocation().usableCpus() / effective.nodes();
        Change.OfMemory change =
                new Change.OfMemory(new MemoryRequest(memory.kind(), perCpu ? cap : cap.times(usable)));
        Memory floor = inputs.floor();
        if (given <= asked || (floor != null && !effective.perNode(change).exceeds(floor))) {
            return List.of();
        }
        // How Slurm shares the added CPUs among several tasks differs by release.
        String count = effective.tasks() == effective.nodes()
                ? given + " CPUs" + (effective.nodes() > 1 ? " a node" : "") + " instead of " + asked
                : "more CPUs than you ask for";
        boolean tooMany = !inputs.eligible().nodes().isEmpty()
                && effective.nodesKnown()
                && inputs.eligible().nodes().stream().allMatch(group -> group.cpus() > 0 && group.cpus() < given);
        String message = inputs.askedMemory() + " is over the limit of " + cap.option() + " per CPU, so "
                + (tooMany ? "it needs more CPUs than any node has" : "Slurm will allocate and bill " + count);
        boolean mayBeRefused =
                ClusterRuleInputs.of(inputs.job().with(List.of(change)), floor).addsCpusToUnevenTasks();
        return List.of(Finding.of(name(), Severity.WARNING, FindingTopic.MEMORY, message, 1 - asked / (double) given)
                .withSuggest(mayBeRefused ? List.of() : List.of(change)));
    }
}
