package sadvise.analysis.replay;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.ContextLoader;
import sadvise.context.DataSources;
import sadvise.engine.Advice;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.InputException;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.settings.JobSettings;
import sadvise.system.terminal.ProgressLine;

/**
 * What following every piece of advice would have done to a log.
 *
 * @param users in the order of their names
 * @param findings how many submissions each rule had a finding on
 * @param cautions how many submissions were advised at each level
 * @param missingData what the log has no figures for, and what follows from that
 */
public record Replay(
        List<UserTotals> users, Map<String, Long> findings, Map<Caution, Long> cautions, List<String> missingData) {
    /** Users with fewer jobs are left out of the mean over users. */
    static final int JOBS_TO_COUNT = 20;

    /** One user's part. */
    public record UserTotals(String name, long jobs, ReplayTotals memory, ReplayTotals time) {
        public ReplayTotals of(Resource resource) {
            return resource == Resource.MEMORY ? memory : time;
        }

        UserTotals plus(UserTotals other) {
            return new UserTotals(name, jobs + other.jobs, memory.plus(other.memory), time.plus(other.time));
        }
    }

    /**
     * Has the engine decide on each submission of a log, with only what was known then.
     *
     * @param counted the runs to report on; the others still serve as history
     * @param onJob is given each counted run with its advice
     */
    public static Replay of(
            Collection<Run> log,
            Predicate<Run> counted,
            ContextLoader loader,
            JobSettings settings,
            Consumer<ReplayedJob> onJob) {
        return of(log, counted, loader, settings, Purpose.REPLAY, onJob);
    }

    private static Replay of(
            Collection<Run> log,
            Predicate<Run> counted,
            ContextLoader loader,
            JobSettings settings,
            Purpose purpose,
            Consumer<ReplayedJob> onJob) {
        Map<String, UserTotals> users = new TreeMap<>();
        Map<String, Long> findings = new TreeMap<>();
        Map<Caution, Long> cautions = new EnumMap<>(Caution.class);
        LogTimeline.walk(log, loader.cluster().accounting(), past -> {
            List<Run> runs = past.runs().stream().filter(counted).toList();
            if (runs.isEmpty()) {
                return;
            }
            Decision decision = loader.decide(
                    Job.recorded(past.submission(), settings), past.known(), Context.Coverage.COMPLETE, purpose);
            Advice advice = decision.advice();
            ResourceAmounts advised = advice.findings().isEmpty() ? ResourceAmounts.NONE : advice.advised();
            cautions.merge(advice.jobOnCluster().ruleSettings().caution(), 1L, Long::sum);
            advice.findings().stream()
                    .map(Finding::rule)
                    .distinct()
                    .forEach(rule -> findings.merge(rule, 1L, Long::sum));
            for (Run run : runs) {
                ReplayedJob job = new ReplayedJob(
                        run, advised, risks(advice), decision.advice().plannedTime());
                users.merge(
                        run.user(),
                        new UserTotals(run.user(), 1, job.totals(Resource.MEMORY), job.totals(Resource.TIME)),
                        UserTotals::plus);
                onJob.accept(job);
            }
        });
        return new Replay(List.copyOf(users.values()), findings, cautions, MissingColumns.of(log));
    }

    /** Replays a log under the caller's settings. Profiles are left out, as they may have been made from these very runs.
     *
     * @param softTime whether the cluster is taken to treat {@code --time-min} as a soft limit
     */
    public static Replay of(DataSources sources, List<Run> log, boolean softTime, Consumer<ReplayedJob> onJob)
            throws InputException {
        requireDates(sources, log);
        CommandSession session = sources.session();
        Cluster cluster = sources.mayBeOtherCluster() ? Cluster.UNKNOWN : sources.cluster();
        ContextLoader loader = ContextLoader.withoutLimits(
                session.site(), session.config(), List.of(), cluster, sources.terminal()::note);
        try (ProgressLine progress = sources.terminal().progress("replaying", log.size())) {
            return of(
                    log,
                    run -> true,
                    loader,
                    session.jobSettings("", null),
                    Purpose.REPLAY.withCanPlan(softTime),
                    onJob.andThen(job -> progress.advance(1)));
        }
    }

    /** Refuses a log that has no jobs, or none that can be put in order. */
    public static void requireDates(DataSources sources, List<Run> log) throws InputException {
        if (log.isEmpty()) {
            throw new InputException((sources.isLive() ? "Slurm's accounting shows no jobs" : "the history has no jobs")
                    + (sources.user() == null ? "" : " of " + sources.user())
                    + (sources.isLive() ? " in that period; --since goes further back" : ""));
        }
        if (log.stream().noneMatch(LogTimeline::hasDate)) {
            throw new InputException(
                    "the history has no Submit, Start or End times, so its jobs cannot be put in order; add them to sacct's --format");
        }
    }

    private static Map<Resource, Double> risks(Advice advice) {
        Map<Resource, Double> risks = new EnumMap<>(Resource.class);
        for (Finding finding : advice.findings()) {
            Finding.Basis basis = finding.basis();
            if (basis != null && basis.risk() != null) {
                risks.put(finding.topic() == FindingTopic.MEMORY ? Resource.MEMORY : Resource.TIME, basis.risk());
            }
        }
        return risks;
    }

    public long submissions() {
        return cautions.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The level at which the most submissions were advised. */
    public Caution caution() {
        return Collections.max(cautions.entrySet(), Map.Entry.comparingByValue())
                .getKey();
    }

    public long jobs() {
        return users.stream().mapToLong(UserTotals::jobs).sum();
    }

    public ReplayTotals total(Resource resource) {
        return users.stream().map(user -> user.of(resource)).reduce(ReplayTotals.NONE, ReplayTotals::plus);
    }

    /** The mean share of their own waste that users save, so that no one of them decides it; null if none has enough jobs. */
    public @Nullable Double savedPerUser(Resource resource) {
        var mean = users.stream()
                .map(user -> user.of(resource))
                .filter(totals -> totals.jobs() >= JOBS_TO_COUNT && totals.wasteBefore() > 0)
                .mapToDouble(totals -> Math.max(-1, totals.savedShare()))
                .average();
        return mean.isPresent() ? mean.getAsDouble() : null;
    }

    public long usersCut(Resource resource) {
        return users.stream().filter(user -> user.of(resource).cut() > 0).count();
    }

    /** Those who would have lost a job. */
    public long usersWithKills(Resource resource) {
        return users.stream().filter(user -> user.of(resource).killed() > 0).count();
    }
}
