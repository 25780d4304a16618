package sadvise.rule.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.LimitKill;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Rounding;
import sadvise.rule.JobOnCluster;

/** Finds the strongest sign that a job needs more time, within what its partition allows. */
final class TimeRaises {
    private static final Resource TIME = Resource.TIME;
    private static final double CLOSE = 0.9;
    private static final double AFTER_TIMEOUT = 1.5;

    /** Without names, the next job is as likely to be other work. */
    private static final double AFTER_TIMEOUT_WITHOUT_NAMES = 1.2;

    private static final double MODEST = 1.3;
    private static final int CLOSE_RUNS = 2;

    /** A user who sends a job to the same limit this often, knowing that it times out, means it. */
    private static final int ON_PURPOSE = 2;

    private static final double IDLE_CPUS = 0.02;
    private static final long HUNG_SECONDS = 1800;

    private TimeRaises() {}

    static @Nullable RaiseReason find(JobOnCluster jobOnCluster, SimilarRuns similar, List<Run> recent) {
        double asked = TIME.asked(jobOnCluster.effective());
        if (asked == 0) {
            return null;
        }
        LimitKill kill = similar.unresolvedKill(TIME);
        BadCut cut = similar.badCut(TIME);
        if (cut != null && asked <= cut.original() && (kill == null || kill.limit() < cut.original())) {
            return new RaiseReason(
                    RaiseReason.Cause.KILLED,
                    cut.message(),
                    cut.original(),
                    new Change.OfTime(Resource.time(cut.original())),
                    List.of(),
                    "the request from before the cut is restored");
        }
        if (kill == null) {
            return similar.isNamed() ? close(jobOnCluster, similar, recent) : null;
        }
        int had = kill.run().allocation().cpus();
        boolean hasMoreCpus = had > 0 && jobOnCluster.effective().cpus() >= 2 * had;
        if (hung(kill.run(), recent) || (similar.isNamed() && (kill.repeats() >= ON_PURPOSE || hasMoreCpus))) {
            return null;
        }
        double factor = similar.isNamed() ? AFTER_TIMEOUT : AFTER_TIMEOUT_WITHOUT_NAMES;
        String message = HistoryMessages.asked(jobOnCluster, TIME) + "; job "
                + kill.run().id() + " timed out at " + TIME.format(kill.limit());
        return raise(
                jobOnCluster,
                RaiseReason.Cause.KILLED,
                message,
                factor * kill.limit(),
                List.of(kill.run()),
                "a run that timed out does not show its need, so " + Math.round(100 * (factor - 1))
                        + "% is added to its limit");
    }

    private static @Nullable RaiseReason close(JobOnCluster jobOnCluster, SimilarRuns similar, List<Run> recent) {
        double asked = TIME.asked(jobOnCluster.effective());
        double scaled = similar.needForInputs(TIME);
        List<Run> runs = new ArrayList<>();
        for (Run run : recent) {

            if (runs.size() < CLOSE_RUNS
                    && run.state() == RunState.COMPLETED
                    && (run.allocation().cpus() == 0
                            || run.allocation().cpus()
                                    >= jobOnCluster.effective().cpus())) {
                runs.add(run);
            }
        }
        double longest = scaled > 0
                ? scaled
                : runs.stream().mapToDouble(TIME::needed).max().orElse(0);
        if (longest < CLOSE * asked || stopsItself(recent)) {
            return null;
        }
        String evidence = scaled > 0
                ? "; at this size of input, your earlier runs point to "
                : "; " + HistoryMessages.lastRuns(runs.size()) + (runs.size() == 1 ? " took " : " took up to ");
        return raise(
                jobOnCluster,
                RaiseReason.Cause.CLOSE,
                HistoryMessages.asked(jobOnCluster, TIME) + evidence + TIME.format(longest),
                MODEST * longest,
                runs,
                "30% is added to " + TIME.format(longest));
    }

    /** Programs such as GROMACS stop just short of whatever limit they are given. */
    private static boolean stopsItself(List<Run> recent) {
        double filled = 0;
        for (Run run : recent) {
            double limit = TIME.asked(run);
            if (run.state() == RunState.COMPLETED && limit > 0 && TIME.needed(run) >= CLOSE * limit) {
                if (filled > 0 && filled != limit) {
                    return true;
                }
                filled = limit;
            }
        }
        return false;
    }

    /** A run hung if it did next to nothing, for long or unlike the runs that worked. */
    private static boolean hung(Run run, List<Run> recent) {
        Double busy = run.busyCpus();

        if (busy == null || busy >= IDLE_CPUS || run.allocation().gpus() > 0) {
            return false;
        }
        return TIME.needed(run) >= HUNG_SECONDS
                || recent.stream()
                        .anyMatch(other ->
                                other.state() == RunState.COMPLETED && 4 * TIME.needed(other) < TIME.needed(run));
    }

    private static @Nullable RaiseReason raise(
            JobOnCluster jobOnCluster,
            RaiseReason.Cause cause,
            String message,
            double wanted,
            List<Run> runs,
            String reasoning) {
        Duration most = jobOnCluster.eligibleNodes().maxTime();
        Duration limit = Rounding.up(Resource.time(wanted));
        if (most == null || limit.compareTo(most) <= 0) {
            return new RaiseReason(cause, message, limit.toSeconds(), new Change.OfTime(limit), runs, reasoning);
        }
        double asked = TIME.asked(jobOnCluster.effective());
        if (most.toSeconds() > asked) {
            return new RaiseReason(
                    cause,
                    message,
                    most.toSeconds(),
                    new Change.OfTime(most),
                    runs,
                    reasoning + ", and held to the partition's " + Durations.format(most));
        }
        return cause == RaiseReason.Cause.CLOSE
                ? null
                : new RaiseReason(
                        cause,
                        message + ", and the partition allows no more",
                        asked,
                        null,
                        runs,
                        "save checkpoints, split the work, or use a partition with a longer limit");
    }
}
