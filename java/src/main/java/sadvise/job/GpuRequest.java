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
}
