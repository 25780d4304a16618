package sadvise.job;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * GPUs as asked for.
 *
 * @param type empty when any will do
 * @param otherGres what else the same {@code --gres} asks for, which a new one must repeat
 */
public record GpuRequest(Scope scope, String type, int count, List<String> otherGres) {
    /** What the count is per. {@code GRES} is per node too, but neither option replaces the other. */
    public enum Scope {
        JOB,
        NODE,
        GRES,
        SOCKET,
        TASK;

        public String label() {
            return (this == GRES ? NODE : this).name().toLowerCase(Locale.ROOT);
        }
    }

    public GpuRequest {
        otherGres = List.copyOf(otherGres);
    }

    public GpuRequest(Scope scope, String type, int count) {
        this(scope, type, count, List.of());
    }

    public GpuRequest withType(String other) {
        return new GpuRequest(scope, other, count, otherGres);
    }

    /** The option that asks for another count of the same GPUs. */
    public Change changeTo(int other) {
        String value = (type.isEmpty() ? "" : type + ":") + other;
        return new Change.Other(
                switch (scope) {
                    case JOB -> new SlurmOption("gpus", value);
                    case NODE -> new SlurmOption("gpus-per-node", value);
                    case GRES ->
                        new SlurmOption(
                                "gres",
                                Stream.concat(Stream.of("gpu:" + value), otherGres.stream())
                                        .collect(Collectors.joining(",")));
                    case SOCKET -> new SlurmOption("gpus-per-socket", value);
                    case TASK -> new SlurmOption("gpus-per-task", value);
                });
    }

    /** The option that asks for no GPU. Only {@code --gres} has one; the others must be deleted. */
    public Optional<Change> changeToNone() {
        return scope == Scope.GRES
                ? Optional.of(new Change.Other(
                        new SlurmOption("gres", otherGres.isEmpty() ? "none" : String.join(",", otherGres))))
                : Optional.empty();
    }
}
