package sadvise.policy;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.job.SlurmOption;
import sadvise.script.option.ResolvedOptions;

/** Finds the one option that brings a job within a bound, by trying values as the limit would count them. */
public final class LimitFixes {
    private static final long MOST_MIB = 1L << 30;

    private final JobInPartition job;
    private final LimitMeasure measure;
    private final long most;

    private LimitFixes(JobInPartition job, LimitMeasure measure, long most) {
        this.job = job;
        this.measure = measure;
        this.most = most;
    }

    /** Empty when no single option does. */
    static Optional<Change> within(JobInPartition job, LimitMeasure measure, long most) {
        return new LimitFixes(job, measure, most).find();
    }

    /** A request after some changes, with those to its GPUs and its array. */
    public static Request apply(Request request, List<Change> changes) {
        Request changed = request;
        for (Change change : changes) {
            Request asked =
                    change instanceof Change.Other ? ResolvedOptions.toRequest(List.of(change.option())) : changed;
            changed = switch (change.option().name()) {
                case "array" -> changed.withArray(asked.array());
                case "cpus-per-gpu" -> changed.withCpusPerGpu(asked.cpusPerGpu());
                case "gres", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task" ->
                    changed.withGpus(asked.gpus());
                // In the hook, a mincpus that equals the CPUs of a task is sbatch's own, and follows them down.
                case "cpus-per-task" ->
                    Objects.equals(changed.minCpus(), changed.cpusPerTask())
                            ? changed.with(change).withMinCpus(null)
                            : changed.with(change);
                default -> changed.with(change);
            };
        }
        return changed;
    }

    private Optional<Change> find() {
        Request request = job.request();
        JobFigures figures = job.figures();
        GpuRequest gpus = request.gpus();
        ArrayRequest array = request.array();
        return switch (measure) {
            case MEMORY, MEMORY_PER_CPU, MEMORY_PER_GPU -> memory();
            case TIME -> Optional.of(new Change.OfTime(Duration.ofMinutes(most)));
            case CPUS, CPUS_PER_GPU -> cpus();
            case GPUS -> gpus == null ? Optional.empty() : largest(figures.gpus(), gpus::changeTo);
            case NODES -> request.nodes() == null ? Optional.empty() : count(Change.Count.NODES, figures.nodes());
            case ARRAY_WIDTH -> Optional.ofNullable(array).map(wide -> wide.throttledTo(most));
        };
    }

    /** It keeps the user's kind of option. For each node, the limit's own figure is the natural one to offer. */
    private Optional<Change> memory() {
        MemoryRequest asked = job.request().memory();
        MemoryRequest.Kind kind = asked == null ? MemoryRequest.Kind.PER_NODE : asked.kind();
        if (measure == LimitMeasure.MEMORY && kind == MemoryRequest.Kind.PER_NODE) {
            return Optional.of(new Change.OfMemory(MemoryRequest.perNode(Memory.ofMib(most))));
        }
        return largest(job.figures().memory(), mib -> {
            Memory amount = Memory.ofMib(mib);
            boolean exact = kind == MemoryRequest.Kind.PER_NODE || mib == most;
            return new Change.OfMemory(new MemoryRequest(kind, exact ? amount : Rounding.down(amount)));
        });
    }

    private Optional<Change> cpus() {
        Request request = job.request();
        long cpus = job.figures().cpus();
        if (request.cpusPerGpu() != null) {
            return largest(cpus, count -> new Change.Other(new SlurmOption("cpus-per-gpu", Integer.toString(count))));
        }
        Optional<Change> perTask = count(Change.Count.CPUS_PER_TASK, cpus);
        if (perTask.isPresent() || request.taskCpus() > 1) {
            return perTask;
        }
        return request.ntasks() != null
                ? count(Change.Count.NTASKS, cpus)
                : request.ntasksPerNode() != null ? count(Change.Count.NTASKS_PER_NODE, cpus) : Optional.empty();
    }

    private Optional<Change> count(Change.Count what, long upTo) {
        return largest(upTo, count -> new Change.OfCount(what, count));
    }

    /** A binary search, from 1, for the largest value of an option that satisfies the bound. */
    private Optional<Change> largest(long upTo, IntFunction<Change> option) {
        Change best = null;
        int low = 1;
        int high = (int) Math.min(upTo, MOST_MIB);
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Change change = option.apply(middle);
            if (measure.of(job.after(change)) <= most) {
                best = change;
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return Optional.ofNullable(best);
    }
}
