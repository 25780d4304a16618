package sadvise.audit;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import sadvise.cluster.Cluster;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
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
        Request shown = sized(job, name, job.cpus(), job.nodes(), job.maxNodes(), job.gpus())
                .exclusive(job.exclusive() || heldWholeNodes(job, cluster))
                .cpusPerGpu(job.cpusPerGpu() == 0 ? null : job.cpusPerGpu())
                .threadsPerCore(job.threadsPerCore() == 0 ? null : job.threadsPerCore())
                .build();
        Request asked = shown.exclusive() ? shown : withCpusHeld(withGpusPerNode(shown, job), job, cluster);
        List<Request> requests = new ArrayList<>();
        memoryOptions(job, cluster).forEach(memory -> requests.add(asked.withMemory(memory)));
        if (requests.isEmpty()) {
            requests.add(asked.withMemory(MemoryRequest.perNode(Memory.ofMib(1))));
        }
        if (job.hasStarted()) {
            Memory perNode = Memory.ofMib(Math.max(1, job.heldMemory() / job.heldNodes()));
            requests.add(sized(job, name, job.heldCpus(), job.heldNodes(), 0, Math.max(job.gpus(), job.heldGpus()))
                    .memory(MemoryRequest.perNode(perNode))
                    .build());
        }
        return requests;
    }

    /** The TRES that a job asked for count the GPUs of {@code --gres} once, unless it named a count of nodes. */
    private static Request withGpusPerNode(Request shown, Figures job) {
        boolean heldOnEachNode = job.heldGpus() > job.gpus()
                && (long) job.heldGpus() * job.nodes() == (long) job.gpus() * job.heldNodes();
        int perNode = heldOnEachNode ? job.gpus() / job.nodes() : job.gpusPerNode();
        Request request = perNode == 0 || job.gpus() != (long) perNode * job.nodes()
                ? shown
                : shown.withGpus(new GpuRequest(GpuRequest.Scope.NODE, "", perNode));
        // Slurm spreads a job over more nodes than it has tasks or GPUs only if it names them.
        return job.heldNodes() > Math.max(job.cpus(), heldOnEachNode ? 0 : job.gpus())
                ? request.onNodes(job.heldNodes()).withNtasks(job.heldNodes())
                : request;
    }

    /**
     * Those TRES also leave out the CPUs that come with GPUs or with unused hyperthreads. What a job held shows them,
     * unless it could have held fewer on other nodes.
     */
    private static Request withCpusHeld(Request request, Figures job, Cluster cluster) {
        IntSummaryStatistics threads = EligibleNodes.candidates(request, cluster).stream()
                .mapToInt(NodeGroup::threadsPerCore)
                .summaryStatistics();
        boolean bySocket = cluster.partitionsFor(request).stream()
                .anyMatch(
                        each -> each.cpus().orElse(cluster.scheduling().cpus()).unit() == CpuPolicy.Unit.SOCKET);
        int nodes = Objects.requireNonNullElse(request.nodes(), 1);
        if (job.heldNodes() != nodes || threads.getMin() != threads.getMax() || bySocket) {
            return request;
        }
        int beforeRounding = job.heldCpus() - (threads.getMax() - 1) * nodes;
        return beforeRounding > Math.max(job.cpus(), nodes) ? request.withNtasks(beforeRounding) : request;
    }

    private static RequestBuilder sized(Figures job, String name, int cpus, int nodes, int maxNodes, int gpus) {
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
                .gpus(gpus == 0 ? null : new GpuRequest(GpuRequest.Scope.JOB, "", gpus))
                .array(
                        job.arrayWidth() == 0
                                ? null
                                : new ArrayRequest("1-" + job.arrayWidth(), job.arrayWidth(), null));
    }

    /** Accounting has no field for --exclusive before Slurm 26.05. */
    private static boolean heldWholeNodes(Figures job, Cluster cluster) {
        return job.heldCpus() > job.cpus()
                && cluster.nodes().stream()
                        .anyMatch(group -> (long) group.cpus() * job.heldNodes() == job.heldCpus()
                                && (job.gpus() == 0
                                        || job.heldGpus() > job.gpus()
                                        || (long) group.gpuCount("") * job.heldNodes() == job.heldGpus()));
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
