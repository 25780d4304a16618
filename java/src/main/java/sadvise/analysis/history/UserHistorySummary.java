package sadvise.analysis.history;

import java.time.Duration;
import java.util.List;
import sadvise.analysis.replay.Replay;
import sadvise.cluster.Cluster;
import sadvise.config.UserConfig;
import sadvise.context.CommandSession;
import sadvise.context.ContextLoader;
import sadvise.context.DataSources;
import sadvise.context.UserData;
import sadvise.context.UserDataLoader;
import sadvise.engine.Context;
import sadvise.engine.Guards;
import sadvise.engine.Job;
import sadvise.estimate.UserHistory;
import sadvise.estimate.waits.WaitFigures;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.settings.JobSettings;
import sadvise.system.terminal.ProgressLine;

/** One user's history, picked by a filter, with the advice that {@code check} would give each family of jobs. */
public final class UserHistorySummary {
    private final DataSources sources;
    private final UserData data;
    private final RunFilter filter;
    private final UserConfig config;
    private final JobSettings settings;
    private final UserHistory history;
    private final List<FamilySummary> families;

    UserHistorySummary(DataSources sources, UserData data, RunFilter filter, UserConfig config, JobSettings settings) {
        this.sources = sources;
        this.data = data;
        this.filter = filter;
        this.config = config;
        this.settings = settings;
        this.history = data.history();
        CommandSession session = sources.session();
        Policy policy =
                sources.isLive() && session.hasService() ? session.site().policy() : Policy.NONE;
        // These suggestions are not put on record, so they must hold with no guard.
        ContextLoader loader = new ContextLoader(
                session.site(),
                config,
                List.of(),
                data.cluster(),
                policy,
                () -> UserLimitRecord.EMPTY,
                Guards.NONE,
                WaitFigures.NONE,
                sources.terminal()::note);
        this.families = FamilySummaries.of(
                data.runs().stream().filter(filter::matches).toList(),
                history,
                runs -> LatestRequest.of(
                        runs,
                        data.user(),
                        data.now(),
                        data.user().name().equals(sources.terminal().userName())),
                latest -> loader.decide(
                                Job.recorded(latest, settings),
                                history,
                                Context.Coverage.COMPLETE,
                                sources.resubmission())
                        .advice());
    }

    /** Reads one user's history, and advises under the caller's settings. */
    public static UserHistorySummary load(DataSources sources, RunFilter filter) throws InputException {
        CommandSession session = sources.session();
        UserData data = UserDataLoader.load(sources);
        if (!data.runs().isEmpty()) {
            data.skipNotes().forEach(sources.terminal()::note);
        }
        Duration window = session.site().historyWindow();
        if (sources.isLive()
                && filter.since() != null
                && filter.since().isBefore(data.now().minus(window))) {
            sources.terminal()
                    .note("Slurm is asked for the last " + window.toDays()
                            + " days; for older jobs, save sacct's output and give it with --history");
        }
        return new UserHistorySummary(sources, data, filter, session.config(), session.jobSettings("", null));
    }

    public List<FamilySummary> families() {
        return families;
    }

    public Cluster cluster() {
        return data.cluster();
    }

    public HistoryReport report() throws InputException {
        if (families.isEmpty()) {
            throw new InputException(whyEmpty());
        }
        ProgressLine progress = sources.terminal().progress("replaying advice", 0);
        try (progress) {
            return HistoryReport.of(
                    List.of(withUptake(ReplayBound.ONE_USER)),
                    ReplayBound.ONE_USER,
                    false,
                    data.cluster(),
                    filter,
                    List.of(),
                    sources);
        }
    }

    /** Why there are no families. */
    public String whyEmpty() {
        long days = sources.session().site().historyWindow().toDays();
        return whyEmpty(
                sources,
                filter,
                data.runs().size(),
                "no jobs of " + data.user().name() + " in the last " + days + " days");
    }

    static String whyEmpty(DataSources sources, RunFilter filter, int runs, String slurmShows) {
        if (runs > 0) {
            return "no job matches " + filter.description() + "; the history has " + Plural.of(runs, "job");
        }
        return "the history is empty: "
                + (sources.isLive()
                        ? "Slurm's accounting shows " + slurmShows
                        : "there are no jobs in " + sources.historyNames());
    }

    /** The families with how advice fared. If none is on record, a replay of at most so many jobs stands in for it. */
    UserSummary withUptake(int mostReplayed) {
        AdviceUptake uptake = AdviceUptake.of(data.records(), history, filter);
        List<Run> runs = data.runs().stream().filter(filter::matches).toList();
        List<Run> toReplay = mostReplayed == 0 || uptake.given() > 0
                ? List.of()
                : runs.size() <= mostReplayed
                        ? data.runs()
                        : runs.stream()
                                .sorted(FamilySummaries.AS_SUBMITTED)
                                .skip(runs.size() - (long) mostReplayed)
                                .toList();
        Cluster cluster = sources.mayBeOtherCluster() ? Cluster.UNKNOWN : data.cluster();
        ContextLoader loader = ContextLoader.withoutLimits(
                sources.session().site(), config, List.of(), cluster, sources.terminal()::note);
        Replay replay = Replay.of(toReplay, filter::matches, loader, settings, job -> {});
        return new UserSummary(
                data.user().name(), families, uptake, Savings.realized(runs, data.records(), history), replay);
    }
}
