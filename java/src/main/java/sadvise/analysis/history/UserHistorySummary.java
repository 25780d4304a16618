package sadvise.analysis.history;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.cli.option.FilterOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.PastJobAdvisor;
import sadvise.context.UserData;
import sadvise.estimate.UserHistory;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.settings.JobSettings;
import sadvise.system.terminal.Terminal;

/** One user's history, picked by the filters and judged as {@code check} would judge it. */
public record UserHistorySummary(
        UserData userData,
        RunFilter selection,
        UserHistory history,
        PastJobAdvisor counsel,
        List<FamilySummary> families) {
    public static UserHistorySummary of(CommandSession session, SourceOptions sources, FilterOptions filters)
            throws InputException {
        Terminal terminal = session.terminal();
        RunFilter selection = filters.toFilter(terminal.clock().instant(), FilterOptions.zone(sources, terminal));
        UserData userData = sources.load(session);
        if (!userData.runs().isEmpty()) {
            userData.skipNotes().forEach(terminal::note);
        }
        Instant since = selection.since();
        Duration window = session.site().historyWindow();
        if (sources.isLive() && since != null && since.isBefore(userData.now().minus(window))) {
            terminal.note("Slurm is asked for the last " + window.toDays()
                    + " days; for older jobs, save sacct's output and give it with --history");
        }

        return of(
                userData,
                selection,
                PastJobAdvisor.of(
                        session,
                        sources,
                        userData.cluster(),
                        submission -> session.config()
                                .over(session.site())
                                .forJob(submission, userData.cluster(), new JobSettings(List.of(), "", List.of()))));
    }

    static UserHistorySummary of(UserData userData, RunFilter selection, PastJobAdvisor counsel) {
        UserHistory history = userData.history();
        return new UserHistorySummary(
                userData,
                selection,
                history,
                counsel,
                FamilySummaries.of(
                        userData.runs().stream().filter(selection::matches).toList(),
                        userData.user(),
                        userData.now(),
                        history,
                        submission -> counsel.now(submission, history)));
    }

    /** The kinds with how advice fared. If none is on record, and a replay is wanted, that stands in for it. */
    public UserSummary withUptake(boolean replay) {
        AdviceUptake uptake = AdviceUptake.of(userData.records(), history, selection);
        return new UserSummary(
                userData.user().name(),
                families,
                uptake,
                replay && uptake.given() == 0
                        ? ReplayedSavings.of(
                                userData.runs(),
                                selection,
                                counsel.clusterThen().accounting(),
                                counsel::then)
                        : ReplayedSavings.NONE);
    }

    /** Why there are no kinds. */
    public String whyEmpty(CommandSession session, SourceOptions sources, FilterOptions filters) {
        if (!userData.runs().isEmpty()) {
            return noMatch(userData.runs().size(), filters);
        }
        return sources.isLive()
                ? "the history is empty: Slurm's accounting shows no jobs of "
                        + userData.user().name() + " in the last "
                        + session.site().historyWindow().toDays() + " days"
                : noSavedJobs(sources);
    }

    static String noMatch(int runs, FilterOptions filters) {
        return "no job matches " + filters.typed() + "; the history has " + Plural.of(runs, "job");
    }

    static String noSavedJobs(SourceOptions sources) {
        return "the history is empty: there are no jobs in " + sources.historyNames();
    }
}
