package sadvise.estimate.choice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.GpuModel;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.GpuUse;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.Request;

/** Picks the count and the type of a job's GPUs from what similar runs did with theirs. */
public final class GpuSizing {
    /** Samples miss spikes, and a program that outgrows its GPU dies. */
    private static final double MEMORY_MARGIN = 1.5;

    private static final Memory DRIVER_MEMORY = Memory.ofGib(1);

    /** What any GPU is taken to hold, where its size is unknown. */
    private static final Memory SMALL_GPU = Memory.ofGib(8);

    private static final int ONE_GPU_PERCENT = 100;

    /** A GPU that is this busy alone, with the sum never higher, points to one of several doing all the work. */
    private static final int ONE_GPU_AT_WORK_PERCENT = 90;

    private static final int FEWEST_RUNS = 3;

    /** A type is worth moving to if it has no more than this share of the memory. */
    private static final double SMALLER = 0.6;

    /** A smaller card is taken to have this share of the speed. */
    private static final double SMALLER_CARD_SPEED = 0.25;

    private static final double TIME_MARGIN = 1.2;

    /**
     * A smaller type that the job fits.
     *
     * @param from the smallest that it can get as it is
     * @param partition null when its own has the type
     * @param slowdown how many times as long it may take; 1 when its busiest sample fits the smaller GPU
     * @param time the limit that it then needs, where it would otherwise have less
     */
    public record SmallerType(
            GpuModel from,
            GpuModel to,
            @Nullable String partition,
            double slowdown,
            @Nullable Duration time) {
        public boolean isOlder() {
            return to.generation().compareTo(from.generation()) < 0 && to.generation() != GpuModel.Generation.UNKNOWN;
        }
    }

    private final JobToSize job;
    private final GpuRequest asked;
    private final GpuUse use;
    private final Sizing sizing;

    private GpuSizing(JobToSize job, GpuRequest asked, GpuUse use, Sizing sizing) {
        this.job = job;
        this.asked = asked;
        this.use = use;
        this.sizing = sizing;
    }

    /** Null for a job with no GPUs, or too few measured runs. */
    public static @Nullable GpuSizing of(JobToSize job, Sizing sizing) {
        GpuRequest asked = job.request().gpus();
        int gpus = job.effective().gpus();
        GpuUse use = asked == null || gpus == 0
                ? null
                : GpuUse.of(sizing.recent(), gpus, job.cluster().scheduling().release());
        return asked == null || use == null ? null : new GpuSizing(job, asked, use, sizing);
    }

    public GpuRequest asked() {
        return asked;
    }

    public GpuUse use() {
        return use;
    }

    /** At most half as many GPUs, that hold both the work and the memory; or 0. Several tasks may each need their own. */
    public int fewer() {
        int gpus = job.effective().gpus();
        if (gpus == 1 || job.effective().tasks() > 1 || use.percent() == 0) {
            return 0;
        }
        Memory need = memoryNeeded();
        if (need == null) {
            return use.percent() >= ONE_GPU_AT_WORK_PERCENT && use.percent() <= ONE_GPU_PERCENT ? 1 : 0;
        }
        GpuModel own = smallestOwn();
        Memory each = own == null || own.memory() == null ? SMALL_GPU : own.memory();
        int count = (int) Math.ceil(Math.max(use.percent() / (double) ONE_GPU_PERCENT, need.ratioTo(each)));
        return count <= gpus / 2 ? count : 0;
    }

    /** The summed memory bounds that of any one GPU, so a type that holds it suits a job of several too. */
    public @Nullable SmallerType smallerType() {
        Memory need = memoryNeeded();
        if (need == null
                || !use.steady()
                || use.percent() == 0
                || use.runs().size() < FEWEST_RUNS
                || job.effective().wholeNodes()
                || sizing.raise(Resource.TIME) != null
                || fewer() > 0) {
            return null;
        }
        GpuModel own = smallestOwn();
        if (own == null) {
            return null;
        }
        Request request = job.request();
        List<SmallerType> found = new ArrayList<>(typesFor(request, null, own, need));
        for (Partition partition : job.cluster().partitions()) {
            if (!job.cluster().partitionNamesFor(request).contains(partition.name())
                    && !partition.exclusive()
                    && !partition.nameMayBeCut()
                    && partition.access().admits(job.submission().user(), request)) {
                found.addAll(typesFor(request.withPartitions(List.of(partition.name())), partition.name(), own, need));
            }
        }
        return found.stream()
                .min(Comparator.comparing(SmallerType::isOlder)
                        .thenComparingDouble(SmallerType::slowdown)
                        .thenComparing(type -> type.partition() != null)
                        .thenComparing(type -> Objects.requireNonNull(type.to().memory())))
                .orElse(null);
    }

    private List<SmallerType> typesFor(Request request, @Nullable String partition, GpuModel own, Memory need) {
        List<SmallerType> found = new ArrayList<>();
        for (GpuModel model : models(request, "")) {
            if (!model.type().isEmpty() && suits(model, own, need)) {
                double speed = model.isSlice() ? model.share() / own.share() : SMALLER_CARD_SPEED;
                double slowdown = Math.max(1, Math.min(ONE_GPU_PERCENT, use.percent()) / (ONE_GPU_PERCENT * speed));
                double seconds = TIME_MARGIN
                        * slowdown
                        * use.runs().stream()
                                .mapToDouble(Resource.TIME::needed)
                                .max()
                                .orElse(0);
                double limit = sizing.advised(Resource.TIME);
                Duration time = slowdown > 1 && limit > 0 && seconds > limit
                        ? Resource.time(Resource.TIME.roundUp(seconds))
                        : null;
                Request moved = request.withGpus(asked.withType(model.type()));
                if (canRun(moved, time)) {
                    found.add(new SmallerType(own, model, partition, slowdown, time));
                }
            }
        }
        return found;
    }

    private boolean suits(GpuModel model, GpuModel own, Memory need) {
        GpuModel.Generation from = own.generation();
        GpuModel.Generation to = model.generation();
        return model.memory() != null
                && own.memory() != null
                && !need.exceeds(model.memory())
                && !model.memory().exceeds(own.memory().times(SMALLER))
                // One process can use only one slice.
                && (!model.isSlice() || job.effective().gpus() == 1)
                && (from == GpuModel.Generation.AMD) == (to == GpuModel.Generation.AMD)
                && (to != GpuModel.Generation.BEFORE_VOLTA || from == to);
    }

    private boolean canRun(Request request, @Nullable Duration longer) {
        EligibleNodes eligible = EligibleNodes.of(request, job.submission().user(), job.cluster());
        Duration time = longer != null ? longer : job.effective().time();
        Duration given = EffectiveRequest.of(request, job.cluster()).time();
        Duration most = eligible.maxTime();
        // Another partition may have a shorter default.
        return eligible.nodes().stream().anyMatch(eligible.need()::fits)
                && (most == null || (time != null && time.compareTo(most) <= 0))
                && (longer != null || given == null || (time != null && given.compareTo(time) >= 0));
    }

    private @Nullable Memory memoryNeeded() {
        return use.memory() == null ? null : use.memory().times(MEMORY_MARGIN).plus(DRIVER_MEMORY);
    }

    /** Of the types that the request can get, the one with the least memory; null if the size of any is unknown. */
    private @Nullable GpuModel smallestOwn() {
        List<GpuModel> models = models(job.request(), asked.type());
        return models.stream().anyMatch(model -> model.memory() == null)
                ? null
                : models.stream()
                        .min(Comparator.comparing(model -> Objects.requireNonNull(model.memory())))
                        .orElse(null);
    }

    /** @param type empty for all */
    private List<GpuModel> models(Request request, String type) {
        return EligibleNodes.candidates(request, job.cluster()).stream()
                .flatMap(group -> group.gpus().stream())
                .filter(gpus -> type.isEmpty() || gpus.type().equalsIgnoreCase(type))
                .map(gpus -> new NodeGroup.Gpus(gpus.type(), 1, gpus.memory()))
                .distinct()
                .map(GpuModel::of)
                .toList();
    }
}
