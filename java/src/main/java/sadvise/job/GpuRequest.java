package sadvise.job;

/** GPUs as asked for. {@code --gres=gpu} counts per node. The type is empty when any will do. */
public record GpuRequest(Scope scope, String type, int count) {
    /** What the count is per. */
    public enum Scope {
        JOB,
        NODE,
        SOCKET,
        TASK
    }

    /** The option that asks for another count of the same GPUs. */
    public Change changeTo(int other) {
        String value = (type.isEmpty() ? "" : type + ":") + other;
        return new Change.Other(
                switch (scope) {
                    case JOB -> new Option("gpus", value);
                    case NODE -> new Option("gres", "gpu:" + value);
                    case SOCKET -> new Option("gpus-per-socket", value);
                    case TASK -> new Option("gpus-per-task", value);
                });
    }
}
