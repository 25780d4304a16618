package sadvise.rule.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.LimitKill;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.JobOnCluster;

/** Finds the strongest sign that a job needs more memory, and fits the raise to the cluster's nodes. */
final class MemoryRaises {
    private static final Resource MEMORY = Resource.MEMORY;
    private static final double MODEST = 1.25;
    private static final int CLOSE_RUNS = 5;

    /** Page cache fills whatever is left, so a peak this close to the limit may be cache. */
    private static final double PINNED = 0.99;

    /** A raise gives way to a node size that is at least this much of it, to keep those nodes. */
    private static final double TIER_SLACK = 0.85;

    private MemoryRaises() {}

    static @Nullable RaiseReason find(JobOnCluster jobOnCluster, SimilarRuns similar, List<Run> recent) {
        double asked = MEMORY.asked(jobOnCluster.effective());
        if (asked == 0) {
            return null;
        }
        LimitKill kill = similar.unresolvedKill(MEMORY);
        BadCut cut = similar.badCut(MEMORY);
        if (cut != null && asked <= cut.original() && (kill == null || kill.limit() < cut.original())) {
            return restore(jobOnCluster.effective(), cut);
        }
        if (kill != null) {
            String message = HistoryMessages.asked(jobOnCluster, MEMORY) + "; job "
                    + kill.run().id() + " was killed for memory at " + MEMORY.format(kill.limit());
            // Where Slurm kills by polling, the last sample can be far above the limit.
            Memory seen = Objects.requireNonNullElse(kill.run().usage().peakPerNode(), Memory.ZERO);
            if (MODEST * seen.mib() > 2 * kill.limit()) {
                return raise(
                        jobOnCluster,
                        RaiseReason.Cause.KILLED,
                        message + ", having reached " + seen,
                        MODEST * seen.mib(),
                        List.of(kill.run()),
                        "twice its limit is too little, so a quarter is added to the " + seen + " that it reached");
            }
            return raise(
                    jobOnCluster,
                    RaiseReason.Cause.KILLED,
                    message,
                    2 * kill.limit(),
                    List.of(kill.run()),
                    "a killed run does not show its need, so its limit is doubled");
        }
        if (jobOnCluster.cluster().accounting().pageCache() == AccountingConfig.PageCache.COUNTED) {
            return null;
        }
        return close(jobOnCluster, similar, recent);
    }

    private static @Nullable RaiseReason close(JobOnCluster jobOnCluster, SimilarRuns similar, List<Run> recent) {
        double near = jobOnCluster.ruleSettings().thresholds().memNearLimit() * MEMORY.asked(jobOnCluster.effective());
        double scaled = similar.needForInputs(MEMORY);
        List<Run> runs = new ArrayList<>();
        for (Run run : recent) {
            if (runs.size() < CLOSE_RUNS
                    && run.state() == RunState.COMPLETED
                    && run.allocation().nodes() <= jobOnCluster.effective().nodes()
                    && isComparable(run, jobOnCluster, similar)) {
                runs.add(run);
            }
        }
        double peak = scaled > 0
                ? scaled
                : runs.stream().mapToDouble(MEMORY::needed).max().orElse(0);
        if (peak <= near || followsTheLimit(jobOnCluster, recent)) {
            return null;
        }
        String evidence = scaled > 0
                ? "; at this size of input, your earlier runs point to "
                : "; " + HistoryMessages.lastRuns(runs.size()) + " peaked at ";
        RaiseReason raise = raise(
                jobOnCluster,
                RaiseReason.Cause.CLOSE,
                HistoryMessages.asked(jobOnCluster, MEMORY) + evidence + MEMORY.format(peak),
                MODEST * peak,
                runs,
                "a quarter is added to " + MEMORY.format(peak));
        return raise.change() == null ? null : raise;
    }

    /** Under another request, a run counts if it is known to be this job, on not many more CPUs. */
    private static boolean isComparable(Run run, JobOnCluster jobOnCluster, SimilarRuns similar) {
        double asked = MEMORY.asked(jobOnCluster.effective());
        return MEMORY.asked(run) == asked
                || (similar.isNamed()
                        && run.allocation().cpus()
                                <= 2 * jobOnCluster.effective().cpus());
    }

    /** Whether peaks only show the limit: they have filled two different ones, or one where they may include cache. */
    private static boolean followsTheLimit(JobOnCluster jobOnCluster, List<Run> recent) {
        boolean mayBeCache = jobOnCluster.cluster().accounting().pageCache() == AccountingConfig.PageCache.UNKNOWN;
        double near = jobOnCluster.ruleSettings().thresholds().memNearLimit();
        double filled = 0;
        for (Run run : recent) {
            double limit = MEMORY.asked(run);
            double share = run.state() == RunState.COMPLETED && limit > 0 ? MEMORY.needed(run) / limit : 0;
            if (share > near && ((mayBeCache && share >= PINNED) || (filled > 0 && filled != limit))) {
                return true;
            }
            filled = share > near ? limit : filled;
        }
        return false;
    }

    private static RaiseReason restore(EffectiveRequest effective, BadCut cut) {
        MemoryRequest now = Objects.requireNonNull(effective.memory());
        Memory first = Memory.ofMib(
                now.amount().times(cut.original() / MEMORY.asked(effective)).mib());
        return new RaiseReason(
                RaiseReason.Cause.KILLED,
                cut.message(),
                cut.original(),
                new Change.OfMemory(new MemoryRequest(now.kind(), first)),
                List.of(),
                "the request from before the cut is restored");
    }

    private static RaiseReason raise(
            JobOnCluster jobOnCluster,
            RaiseReason.Cause cause,
            String message,
            double wanted,
            List<Run> runs,
            String reasoning) {
        EffectiveRequest effective = jobOnCluster.effective();
        EligibleNodes offer = jobOnCluster.eligibleNodes();
        Change.OfMemory change = effective.memoryAtLeast(Resource.memory(wanted));
        Memory round = effective.perNode(change);
        Memory largest = offer.largestMemory();
        Memory fitted = round;
        for (EligibleNodes.Tier tier : offer.tiers()) {
            if (round.exceeds(tier.memory()) && tier.memory().mib() >= TIER_SLACK * wanted) {
                fitted = tier.memory();
            }
        }
        fitted = largest == null ? fitted : fitted.min(largest);
        if (fitted.equals(round)) {
            return new RaiseReason(cause, message, round.mib(), change, runs, reasoning);
        }
        change = effective.memoryAtMost(fitted);
        double amount = effective.perNode(change).mib();
        if (amount <= MEMORY.asked(effective)) {
            return new RaiseReason(
                    cause,
                    message + ", and no node on offer has more",
                    MEMORY.asked(effective),
                    null,
                    runs,
                    "use a partition with larger nodes, or split the work");
        }
        return new RaiseReason(
                cause,
                message,
                amount,
                change,
                runs,
                reasoning + ", and fitted to the " + fitted + " that nodes offer");
    }
}
