package sadvise.estimate.choice;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.InputTrend;
import sadvise.estimate.evidence.LimitKill;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Memory;

/** Finds the strongest sign that a job needs more of a resource, and fits the raise to what the cluster allows. */
final class Raises {
    private static final double MEMORY_MARGIN = 1.25;
    private static final double TIME_MARGIN = 1.3;
    private static final double AFTER_TIMEOUT = 1.5;

    /** Without names, the next job is as likely to be other work. */
    private static final double AFTER_TIMEOUT_WITHOUT_NAMES = 1.2;

    private static final double NEAR_TIME_LIMIT = 0.9;
    private static final int NEAR_MEMORY_RUNS = 5;
    private static final int NEAR_TIME_RUNS = 2;

    /** Page cache fills whatever is left, so a peak this close to the limit may be cache. */
    private static final double FULL = 0.99;

    /** A raise is lowered to a node size that is at least this much of it, to keep those nodes eligible. */
    private static final double TIER_SLACK = 0.85;

    /** A user who resubmits at the same limit this often, knowing that it times out, means it. */
    private static final int TIMEOUTS_ON_PURPOSE = 2;

    private static final double IDLE_CPUS = 0.02;
    private static final long HUNG_SECONDS = 1800;

    private final JobToSize job;
    private final EffectiveRequest effective;
    private final SimilarRuns similar;
    private final List<Run> recent;
    private final Resource resource;
    private final boolean isMemory;
    private final double asked;

    Raises(JobToSize job, SimilarRuns similar, List<Run> recent, Resource resource) {
        this.job = job;
        this.similar = similar;
        this.recent = recent;
        this.resource = resource;
        effective = job.effective();
        isMemory = resource == Resource.MEMORY;
        asked = resource.asked(effective);
    }

    @Nullable
    Raise find() {
        if (asked == 0) {
            return null;
        }
        LimitKill kill = similar.unresolvedKill(resource);
        BadCut cut = similar.badCut(resource);
        if (cut != null && asked <= cut.original() && (kill == null || kill.limit() < cut.original())) {
            return new Raise(
                    true,
                    cut.message(),
                    List.of(),
                    cut.original(),
                    resource.changeToExactly(effective, cut.original()),
                    "the request from before the cut is restored");
        }
        if (kill != null) {
            return isMemory ? afterMemoryKill(kill) : afterTimeout(kill);
        }
        Raise near = nearLimit();
        Raise grown = forLargerInput();
        return grown == null || (near != null && near.amount() >= grown.amount()) ? near : grown;
    }

    private @Nullable Raise forLargerInput() {
        InputTrend.Outgrown outgrown = similar.outgrown(resource);
        if (outgrown == null || outgrown.need() <= asked || (isMemory ? mayBeCache(outgrown) : useFollowsTheLimit())) {
            return null;
        }
        String evidence = "its input has grown from " + Resource.memory(outgrown.largestInput()) + " to "
                + Resource.memory(outgrown.input()) + ", and at that rate it needs " + resource.format(outgrown.need());
        String reasoning = "their need is scaled to this input, and " + (isMemory ? "a quarter" : "30%") + " is added";
        return fit(
                false,
                evidence,
                outgrown.runs(),
                (isMemory ? MEMORY_MARGIN : TIME_MARGIN) * outgrown.need(),
                reasoning);
    }

    /** Page cache grows with a job's input whatever it needs. */
    private boolean mayBeCache(InputTrend.Outgrown outgrown) {
        return outgrown.runs().stream()
                .max(Comparator.comparingDouble(resource::needed))
                .filter(run -> RunValidity.mayBeMostlyCache(
                        run, outgrown.largestInput(), job.cluster().accounting()))
                .isPresent();
    }

    private Raise afterMemoryKill(LimitKill kill) {
        String evidence = "job " + kill.run().id() + " was killed for memory at " + resource.format(kill.limit());
        // Where Slurm kills by polling, the last sample can be far above the limit.
        Memory seen = Objects.requireNonNullElse(kill.run().usage().peakPerNode(), Memory.ZERO);
        return MEMORY_MARGIN * seen.mib() > 2 * kill.limit()
                ? fit(
                        true,
                        evidence + ", having reached " + seen,
                        List.of(kill.run()),
                        MEMORY_MARGIN * seen.mib(),
                        "twice its limit is too little, so a quarter is added to the " + seen + " that it reached")
                : fit(
                        true,
                        evidence,
                        List.of(kill.run()),
                        2 * kill.limit(),
                        "a killed run does not show its need, so its limit is doubled");
    }

    private @Nullable Raise afterTimeout(LimitKill kill) {
        int had = kill.run().allocation().cpus();
        boolean hasMoreCpus = had > 0 && effective.cpus() >= 2 * had;
        if (hung(kill.run()) || (similar.isNamed() && (kill.repeats() >= TIMEOUTS_ON_PURPOSE || hasMoreCpus))) {
            return null;
        }
        double factor = similar.isNamed() ? AFTER_TIMEOUT : AFTER_TIMEOUT_WITHOUT_NAMES;
        String evidence = "job " + kill.run().id() + " timed out at " + resource.format(kill.limit());
        String reasoning = "a run that timed out does not show its need, so " + Math.round(100 * (factor - 1))
                + "% is added to its limit";
        return fit(true, evidence, List.of(kill.run()), factor * kill.limit(), reasoning);
    }

    private @Nullable Raise nearLimit() {
        if (isMemory ? pageCache() == AccountingConfig.PageCache.COUNTED : !similar.isNamed()) {
            return null;
        }
        List<Run> runs = recent.stream()
                .filter(run -> run.state() == RunState.COMPLETED && isComparable(run))
                .limit(isMemory ? NEAR_MEMORY_RUNS : NEAR_TIME_RUNS)
                .toList();
        double scaled = similar.needForInputs(resource);
        double need = scaled > 0
                ? scaled
                : runs.stream().mapToDouble(resource::needed).max().orElse(0);
        if (!isNear(need, asked) || useFollowsTheLimit()) {
            return null;
        }
        String evidence = scaled > 0
                ? "at this size of input, your earlier runs point to " + resource.format(need)
                : EvidenceText.needed(runs.size(), resource, need);
        String reasoning = (isMemory ? "a quarter" : "30%") + " is added to " + resource.format(need);
        Raise raise = fit(false, evidence, runs, (isMemory ? MEMORY_MARGIN : TIME_MARGIN) * need, reasoning);
        return raise.change() == null ? null : raise;
    }

    private boolean isNear(double need, double limit) {
        return isMemory ? need > job.memNearLimit() * limit : need >= NEAR_TIME_LIMIT * limit;
    }

    /** Fewer CPUs lengthen a run. More nodes, or many more CPUs under another request, add to its memory. */
    private boolean isComparable(Run run) {
        int cpus = run.allocation().cpus();
        return isMemory
                ? run.allocation().nodes() <= effective.nodes()
                        && (resource.asked(run) == asked || (similar.isNamed() && cpus <= 2 * effective.cpus()))
                : cpus == 0 || cpus >= effective.cpus();
    }

    /**
     * Whether use only shows the limit: runs have filled two different ones, or one with what may be page cache. Programs
     * such as GROMACS stop just short of whatever time limit they are given.
     */
    private boolean useFollowsTheLimit() {
        boolean mayBeCache = isMemory && pageCache() == AccountingConfig.PageCache.UNKNOWN;
        double filled = 0;
        for (Run run : recent) {
            double limit = resource.asked(run);
            if (run.state() == RunState.COMPLETED && limit > 0 && isNear(resource.needed(run), limit)) {
                if ((mayBeCache && resource.needed(run) >= FULL * limit) || (filled > 0 && filled != limit)) {
                    return true;
                }
                filled = limit;
            }
        }
        return false;
    }

    private AccountingConfig.PageCache pageCache() {
        return job.cluster().accounting().pageCache();
    }

    /** A run hung if it did next to nothing, for long or unlike the runs that worked. */
    private boolean hung(Run run) {
        Double busy = run.busyCpus();
        double took = resource.needed(run);
        return busy != null
                && busy < IDLE_CPUS
                && run.allocation().gpus() == 0
                && (took >= HUNG_SECONDS
                        || recent.stream()
                                .anyMatch(other ->
                                        other.state() == RunState.COMPLETED && 4 * resource.needed(other) < took));
    }

    private Raise fit(boolean afterKill, String evidence, List<Run> runs, double wanted, String reasoning) {
        Change change = resource.changeToAtLeast(effective, wanted);
        double round = resource.givenBy(effective, change);
        double most = mostAllowed(wanted, round);
        if (most >= round) {
            return new Raise(afterKill, evidence, runs, round, change, reasoning);
        }
        change = resource.changeToAtMost(effective, most);
        double amount = resource.givenBy(effective, change);
        if (amount > asked) {
            String fitted = (isMemory ? ", and fitted to the %s that nodes offer" : ", and held to the partition's %s")
                    .replace("%s", resource.format(most));
            return new Raise(afterKill, evidence, runs, amount, change, reasoning + fitted);
        }
        String noMore = isMemory ? ", and no node on offer has more" : ", and the partition allows no more";
        String instead = isMemory
                ? "use a partition with larger nodes, or split the work"
                : "save checkpoints, split the work, or use a partition with a longer limit";
        return new Raise(afterKill, evidence + noMore, runs, asked, null, instead);
    }

    private double mostAllowed(double wanted, double round) {
        EligibleNodes nodes = job.eligibleNodes();
        double most = round;
        for (EligibleNodes.Tier tier : isMemory ? nodes.tiers() : List.<EligibleNodes.Tier>of()) {
            if (tier.memory().mib() < round && tier.memory().mib() >= TIER_SLACK * wanted) {
                most = tier.memory().mib();
            }
        }
        return Math.min(most, resource.mostOf(nodes));
    }
}
