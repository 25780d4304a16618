package sadvise.analysis.replay;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.engine.Advice;
import sadvise.estimate.Resource;
import sadvise.estimate.UserHistory;
import sadvise.history.JobSize;
import sadvise.history.Run;
import sadvise.job.Submission;
import sadvise.rule.Finding;

/**
 * What following every piece of advice would have done to a log.
 *
 * @param users in the order of their names
 * @param findings how many submissions each rule spoke on
 * @param missingData what the log has no figures for, and what follows from that
 */
public record Replay(List<UserTotals> users, long submissions, Map<String, Long> findings, List<String> missingData) {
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

    /** Advises on each submission of a log with only what was known then, and passes on each run's decision. */
    public static Replay of(
            Collection<Run> log,
            AccountingConfig accounting,
            BiFunction<Submission, UserHistory, Advice> advisor,
            Consumer<ReplayedJob> decisions) {
        return of(log, run -> true, accounting, advisor, decisions);
    }

    /** The same for some of a log's runs. The others still serve as history. */
    public static Replay of(
            Collection<Run> log,
            Predicate<Run> counted,
            AccountingConfig accounting,
            BiFunction<Submission, UserHistory, Advice> advisor,
            Consumer<ReplayedJob> decisions) {
        Map<String, UserTotals> users = new TreeMap<>();
        Map<String, Long> findings = new TreeMap<>();
        AtomicLong submissions = new AtomicLong();
        LogTimeline.walk(log, accounting, moment -> {
            List<Run> runs = moment.runs().stream().filter(counted).toList();
            if (runs.isEmpty()) {
                return;
            }
            Advice advice = advisor.apply(moment.submission(), moment.known());
            JobSize advised = advice.findings().isEmpty() ? JobSize.NONE : advice.advised();
            submissions.incrementAndGet();
            advice.findings().stream()
                    .map(Finding::rule)
                    .distinct()
                    .forEach(rule -> findings.merge(rule, 1L, Long::sum));
            for (Run run : runs) {
                ReplayedJob decision = new ReplayedJob(run, advised);
                users.merge(
                        run.user(),
                        new UserTotals(run.user(), 1, decision.totals(Resource.MEMORY), decision.totals(Resource.TIME)),
                        UserTotals::plus);
                decisions.accept(decision);
            }
        });
        return new Replay(List.copyOf(users.values()), submissions.get(), findings, MissingColumns.of(log));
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
