package sadvise.estimate.choice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.evidence.ArrayOutliers;
import sadvise.estimate.evidence.CpuUse;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.Change;
import sadvise.job.TimeLimit;

/**
 * The memory, time and CPUs that similar runs call for, chosen together so that they agree. Normal caution is worked out
 * alone. Each stricter level takes the one below it as its floor, and low is used only where it asks for no more than normal.
 */
public final class Sizing {
    /** With room for fewer CPUs added, a cut to more than this share of the time limit is not worth advising. */
    private static final double LARGEST_TIME_SHARE = 0.9;

    /** A default time limit on a job shorter than this is nobody's mistake. */
    private static final double BRIEF_SECONDS = 60;

    /** Slurm may send the signal of {@code --signal} this much sooner than it is asked to. */
    private static final double SIGNAL_EARLY_SECONDS = 60;

    /**
     * A lower limit, as an option.
     *
     * @param steps those of the estimate, and then how the option follows from it
     */
    public record Cut(Estimate estimate, Change change, Supplier<List<String>> steps) {}

    private final JobToSize job;
    private final EffectiveRequest effective;
    private final SimilarRuns similar;
    private final List<Run> recent;
    private final @Nullable CpuUse cpuUse;
    private final @Nullable CpuPlan cpuPlan;
    private final Map<Resource, Raise> raises = new EnumMap<>(Resource.class);
    private final Map<Resource, Estimate> estimates = new EnumMap<>(Resource.class);
    private final Map<Resource, Cut> cuts = new EnumMap<>(Resource.class);

    /** What is to be asked for, before it is rounded as an option and before fewer CPUs are allowed for. */
    private final Map<Resource, Double> targets = new EnumMap<>(Resource.class);

    private Sizing(JobToSize job, SimilarRuns similar, Caution caution, @Nullable Sizing floor) {
        this.job = job;
        this.similar = similar;
        effective = job.effective();
        List<Run> all = similar.recent();
        recent = similar.allowsCuts() ? all : List.of();
        cpuUse = similar.isNamed()
                ? CpuUse.of(
                        recent, effective.cpus(), CautionParameters.of(caution).fewestRuns())
                : null;
        for (Resource resource : Resource.ALL) {
            Raise raise = new Raises(job, similar, all, resource).find();
            Estimate estimate = raise != null || !cutFreesAny(resource)
                    ? null
                    : resource == Resource.MEMORY
                            ? similar.cut(resource, caution, job.memOver())
                            : similar.cut(resource, caution, job.timeOver(), job.timeGuarded());
            double least = floor == null ? 0 : Math.min(floor.advised(resource), resource.asked(effective));
            targets.put(
                    resource,
                    raise != null
                            ? raise.amount()
                            : estimate != null ? Math.max(estimate.amount(), least) : resource.asked(effective));
            raises.compute(resource, (key, none) -> raise);
            estimates.compute(resource, (key, none) -> least < resource.asked(effective) ? estimate : null);
        }
        // Fewer CPUs are no advice for a job that is short of time.
        cpuPlan = raise(Resource.TIME) == null && similar.isNamed()
                ? CpuPlan.of(
                        job,
                        recent,
                        cpuUse,
                        caution,
                        floor == null ? 1 : floor.advisedCpus(),
                        target(Resource.MEMORY),
                        raise(Resource.MEMORY) != null)
                : null;
        estimates.forEach((resource, estimate) -> cuts.compute(
                resource, (key, none) -> resource == Resource.MEMORY ? memoryCut(estimate) : timeCut(estimate)));
    }

    public static Sizing of(JobToSize job, SimilarRuns similar, Caution caution) {
        Sizing neighbour = caution == Caution.NORMAL ? null : of(job, similar, CautionParameters.towardNormal(caution));
        if (neighbour == null || caution != Caution.LOW) {
            return new Sizing(job, similar, caution, neighbour);
        }
        Sizing low = new Sizing(job, similar, caution, null);
        boolean asksNoMore = low.advisedCpus() <= neighbour.advisedCpus()
                && Resource.ALL.stream().allMatch(resource -> low.advised(resource) <= neighbour.advised(resource));
        return asksNoMore ? low : neighbour;
    }

    /** The latest ended runs that a cut may rest on, newest first. */
    public List<Run> recent() {
        return recent;
    }

    public @Nullable CpuUse cpuUse() {
        return cpuUse;
    }

    public @Nullable CpuPlan cpuPlan() {
        return cpuPlan;
    }

    public @Nullable Raise raise(Resource resource) {
        return raises.get(resource);
    }

    public @Nullable Cut cut(Resource resource) {
        return cuts.get(resource);
    }

    public @Nullable ArraySplitPlan arraySplit(Resource resource) {
        ArrayOutliers outliers =
                job.request().array() != null && cutFreesAny(resource) ? similar.arrayOutliers(resource) : null;
        return outliers == null ? null : ArraySplitPlan.of(outliers, resource, target(resource));
    }

    private boolean cutFreesAny(Resource resource) {
        return resource == Resource.TIME
                || (!effective.wholeNodes() && job.cluster().scheduling().reservesMemory());
    }

    private double target(Resource resource) {
        return Objects.requireNonNull(targets.get(resource));
    }

    private int advisedCpus() {
        return cpuPlan == null ? effective.cpus() : cpuPlan.cpus();
    }

    /** What the job has once its cuts are followed. */
    double advised(Resource resource) {
        List<Change> changes = new ArrayList<>();
        Cut cut = cut(resource);
        if (cut != null) {
            changes.add(cut.change);
        }
        changes.addAll(cpuPlan == null ? List.of() : cpuPlan.changes());
        return resource.asked(EffectiveRequest.of(job.request().with(changes), job.cluster()));
    }

    private @Nullable Cut memoryCut(Estimate estimate) {
        // A value per CPU must hold whether or not the user also gives CPUs back.
        Change.OfMemory perCpu = cpuPlan == null ? null : cpuPlan.memory();
        Change change = perCpu != null ? perCpu : Resource.MEMORY.changeToAtLeast(effective, target(Resource.MEMORY));
        double given = Resource.MEMORY.givenBy(effective, change);
        String step = perCpu != null
                ? "shared among the fewer CPUs that are advised, that is " + change.option()
                : "rounded up as " + change.option() + ", that comes to " + Resource.memory(given);
        return given >= Resource.MEMORY.asked(effective)
                ? null
                : cut(estimate, change, given == estimate.amount() ? null : step);
    }

    private @Nullable Cut timeCut(Estimate estimate) {
        double slowdown = cpuPlan == null ? 1 : cpuPlan.slowdown();
        // The signal ends the job's work, and ends the job if it does not catch it.
        long lead = job.request().signalLead().toSeconds();
        double needed = estimate.amount() * slowdown + (lead == 0 ? 0 : lead + SIGNAL_EARLY_SECONDS);
        double limit = Resource.TIME.roundUp(Math.max(needed, target(Resource.TIME)));
        TimeLimit timeMin = job.request().timeMin();
        Duration least = timeMin == null ? null : timeMin.length();
        if ((job.request().time() == null && estimate.largest() < BRIEF_SECONDS)
                || limit > LARGEST_TIME_SHARE * Resource.TIME.asked(effective)
                || (least != null && limit < least.toSeconds())) {
            return null;
        }
        String reason = limit > Resource.TIME.roundUp(needed)
                ? "to be no shorter than at less caution"
                : lead > 0 ? "with room for its --signal" : "with room for running on fewer CPUs";
        return cut(
                estimate,
                new Change.OfTime(Resource.time(limit)),
                slowdown == 1 && limit == estimate.amount()
                        ? null
                        : reason + ", that is " + Resource.TIME.format(limit));
    }

    private static Cut cut(Estimate estimate, Change change, @Nullable String lastStep) {
        return new Cut(
                estimate,
                change,
                () -> Stream.concat(estimate.steps().get().stream(), Stream.ofNullable(lastStep))
                        .toList());
    }
}
