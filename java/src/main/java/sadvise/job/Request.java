package sadvise.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one job, or one component of a heterogeneous job, asks for. Null, an empty string and an empty list mean that
 * nothing was asked; defaults are applied by {@code EffectiveRequest}.
 *
 * @param nodes the least number of nodes
 * @param maxNodes the upper end of a node range, equal to {@code nodes} for a single number
 * @param minCpus {@code --mincpus}, per node
 * @param exclusive whether whole nodes are asked for; {@code --exclusive=user} and {@code =mcs} are not that
 */
public record Request(
        String name,
        List<String> partitions,
        String account,
        String qos,
        String constraint,
        String nodeList,
        String reservation,
        @Nullable TimeLimit time,
        @Nullable TimeLimit timeMin,
        @Nullable MemoryRequest memory,
        @Nullable Integer nodes,
        @Nullable Integer maxNodes,
        @Nullable Integer ntasks,
        @Nullable Integer ntasksPerNode,
        @Nullable Integer cpusPerTask,
        @Nullable Integer minCpus,
        @Nullable GpuRequest gpus,
        @Nullable Integer cpusPerGpu,
        @Nullable ArrayRequest array,
        boolean exclusive) {

    public Request {
        partitions = List.copyOf(partitions);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .name(name)
                .partitions(partitions)
                .account(account)
                .qos(qos)
                .constraint(constraint)
                .nodeList(nodeList)
                .reservation(reservation)
                .time(time)
                .timeMin(timeMin)
                .memory(memory)
                .nodeRange(nodes, maxNodes)
                .ntasks(ntasks)
                .ntasksPerNode(ntasksPerNode)
                .cpusPerTask(cpusPerTask)
                .minCpus(minCpus)
                .gpus(gpus)
                .cpusPerGpu(cpusPerGpu)
                .array(array)
                .exclusive(exclusive);
    }

    /** The CPUs of each task, which is one unless more are asked for. */
    public int taskCpus() {
        return cpusPerTask == null ? 1 : cpusPerTask;
    }

    /** The request after following a suggestion. */
    public Request with(Change change) {
        Builder next = toBuilder();
        if (change instanceof Change.OfMemory of) {
            next.memory(of.memory());
        } else if (change instanceof Change.OfTime of) {
            next.time(new TimeLimit.Limited(of.limit()));
        } else if (change instanceof Change.OfCount of) {
            switch (of.what()) {
                case CPUS_PER_TASK -> next.cpusPerTask(of.count());
                case NTASKS -> next.ntasks(of.count());
                case NTASKS_PER_NODE -> next.ntasksPerNode(of.count());
                case NODES -> next.nodes(of.count());
            }
        } else if (change.option().name().equals("partition")) {
            next.partitions(List.of(change.option().value()));
        }
        return next.build();
    }

    public Request with(List<Change> changes) {
        Request changed = this;
        for (Change change : changes) {
            changed = changed.with(change);
        }
        return changed;
    }

    /** Starts with nothing asked. */
    public static final class Builder {
        private String name = "";
        private List<String> partitions = List.of();
        private String account = "";
        private String qos = "";
        private String constraint = "";
        private String nodeList = "";
        private String reservation = "";
        private @Nullable TimeLimit time;
        private @Nullable TimeLimit timeMin;
        private @Nullable MemoryRequest memory;
        private @Nullable Integer nodes;
        private @Nullable Integer maxNodes;
        private @Nullable Integer ntasks;
        private @Nullable Integer ntasksPerNode;
        private @Nullable Integer cpusPerTask;
        private @Nullable Integer minCpus;
        private @Nullable GpuRequest gpus;
        private @Nullable Integer cpusPerGpu;
        private @Nullable ArrayRequest array;
        private boolean exclusive;

        private Builder() {}

        public Builder name(String value) {
            name = value;
            return this;
        }

        public Builder partitions(List<String> value) {
            partitions = value;
            return this;
        }

        public Builder account(String value) {
            account = value;
            return this;
        }

        public Builder qos(String value) {
            qos = value;
            return this;
        }

        public Builder constraint(String value) {
            constraint = value;
            return this;
        }

        public Builder nodeList(String value) {
            nodeList = value;
            return this;
        }

        public Builder reservation(String value) {
            reservation = value;
            return this;
        }

        public Builder time(@Nullable TimeLimit value) {
            time = value;
            return this;
        }

        public Builder timeMin(@Nullable TimeLimit value) {
            timeMin = value;
            return this;
        }

        public Builder memory(@Nullable MemoryRequest value) {
            memory = value;
            return this;
        }

        public Builder nodes(@Nullable Integer value) {
            return nodeRange(value, value);
        }

        public Builder nodeRange(@Nullable Integer least, @Nullable Integer most) {
            nodes = least;
            maxNodes = most;
            return this;
        }

        public Builder ntasks(@Nullable Integer value) {
            ntasks = value;
            return this;
        }

        public Builder ntasksPerNode(@Nullable Integer value) {
            ntasksPerNode = value;
            return this;
        }

        public Builder cpusPerTask(@Nullable Integer value) {
            cpusPerTask = value;
            return this;
        }

        public Builder minCpus(@Nullable Integer value) {
            minCpus = value;
            return this;
        }

        public Builder gpus(@Nullable GpuRequest value) {
            gpus = value;
            return this;
        }

        public Builder cpusPerGpu(@Nullable Integer value) {
            cpusPerGpu = value;
            return this;
        }

        public Builder array(@Nullable ArrayRequest value) {
            array = value;
            return this;
        }

        public Builder exclusive(boolean value) {
            exclusive = value;
            return this;
        }

        public Request build() {
            return new Request(
                    name,
                    partitions,
                    account,
                    qos,
                    constraint,
                    nodeList,
                    reservation,
                    time,
                    timeMin,
                    memory,
                    nodes,
                    maxNodes,
                    ntasks,
                    ntasksPerNode,
                    cpusPerTask,
                    minCpus,
                    gpus,
                    cpusPerGpu,
                    array,
                    exclusive);
        }
    }
}
