package sadvise.job;

/** Memory as one of Slurm's three options states it. Zero per node means all of each node. */
public record MemoryRequest(Kind kind, Memory amount) {
    /** Two kinds in one submission are fatal, so a suggestion keeps the user's. */
    public enum Kind {
        PER_NODE("mem"),
        PER_CPU("mem-per-cpu"),
        PER_GPU("mem-per-gpu");

        private final String option;

        Kind(String option) {
            this.option = option;
        }

        public String option() {
            return option;
        }
    }

    public static MemoryRequest perNode(Memory amount) {
        return new MemoryRequest(Kind.PER_NODE, amount);
    }

    public static MemoryRequest perCpu(Memory amount) {
        return new MemoryRequest(Kind.PER_CPU, amount);
    }
}
