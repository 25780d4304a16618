package sadvise.audit;

import java.util.ArrayList;
import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.job.ArrayRequest;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.RequestBuilder;
import sadvise.job.TimeLimit;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.scheduler.slurm.text.SlurmValues;

/** The requests that could have led to the figures which Slurm shows of a job. */
final class PossibleRequests {
    private PossibleRequests() {}

    /** A job that has started also gets one for what it held, since it cannot have exceeded a limit by more. */
    static List<Request> of(Figures job, String name, Cluster cluster) {
        Request asked = sized(job, name, job.cpus(), job.nodes(), job.maxNodes())
                .exclusive(job.exclusive() || heldWholeNodes(job, cluster))
                .build();
        List<Request> requests = new ArrayList<>();
        memoryOptions(job, cluster).forEach(memory -> requests.add(asked.withMemory(memory)));
        if (requests.isEmpty()) {
            requests.add(asked.withMemory(MemoryRequest.perNode(Memory.ofMib(1))));
        }
        if (job.hasStarted()) {
            Memory perNode = Memory.ofMib(Math.max(1, job.heldMemory() / job.heldNodes()));
            requests.add(sized(job, name, job.heldCpus(), job.heldNodes(), 0)
                    .memory(MemoryRequest.perNode(perNode))
                    .build());
        }
        return requests;
    }

    private static RequestBuilder sized(Figures job, String name, int cpus, int nodes, int maxNodes) {
        // Slurm shows one node for a job that named no count.
        boolean free = nodes == 1 && maxNodes <= 1;
        return Request.builder()
                .name(name)
                .account(job.account())
                .qos(job.qos())
                .partitions(job.partition().isEmpty() ? List.of() : SlurmValues.split(job.partition(), ","))
                .constraint(job.constraint())
                .time(
                        job.minutes() == Figures.UNLIMITED
                                ? TimeLimit.unlimited()
                                : job.minutes() == 0 ? null : TimeLimit.ofMinutes(job.minutes()))
                .ntasks(Math.max(cpus, nodes))
                .nodes(free ? null : Integer.valueOf(nodes))
                .maxNodes(free ? null : Integer.valueOf(Math.max(nodes, maxNodes)))
                .gpus(job.gpus() == 0 ? null : new GpuRequest(GpuRequest.Scope.JOB, "", job.gpus()))
                .array(
                        job.arrayWidth() == 0
                                ? null
                                : new ArrayRequest("1-" + job.arrayWidth(), job.arrayWidth(), null));
    }

    /** Accounting has no field for --exclusive before Slurm 26.05. */
    private static boolean heldWholeNodes(Figures job, Cluster cluster) {
        return job.heldCpus() > job.cpus()
                && cluster.nodes().stream().anyMatch(group -> (long) group.cpus() * job.heldNodes() == job.heldCpus());
    }

    /** Empty where Slurm shows no memory. */
    private static List<MemoryRequest> memoryOptions(Figures job, Cluster cluster) {
        MemoryRequest wholeNode = MemoryRequest.perNode(Memory.ZERO);
        if (job.memoryPerGpu() > 0) {
            return List.of(new MemoryRequest(MemoryRequest.Kind.PER_GPU, Memory.ofMib(job.memoryPerGpu())));
        }
        if (job.memory() == 0) {
            return List.of();
        }
        if (job.memoryEach() == Figures.WHOLE_NODE) {
            return List.of(wholeNode);
        }
        long perNode = Math.max(1, job.memory() / job.nodes());
        long perCpu = Math.max(1, job.memory() / job.cpus());
        boolean byNode = job.hasStarted() ? perNode * job.heldNodes() == job.heldMemory() : perNode == job.memoryEach();
        boolean byCpu = job.hasStarted() ? perCpu * job.heldCpus() == job.heldMemory() : perCpu == job.memoryEach();
        List<MemoryRequest> options = new ArrayList<>();
        if (byNode || !byCpu) {
            options.add(MemoryRequest.perNode(Memory.ofMib(perNode)));
        }
        if (byCpu || !byNode) {
            options.add(MemoryRequest.perCpu(Memory.ofMib(perCpu)));
        }
        // For --mem=0, accounting has the size of some node, which need not be the smallest on offer.
        if (job.hasStarted()
                && cluster.nodes().stream().anyMatch(group -> group.memory().mib() == perNode)) {
            options.add(wholeNode);
        }
        return options;
    }
}
