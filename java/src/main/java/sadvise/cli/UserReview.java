package sadvise.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.config.Preferences;
import sadvise.estimate.Experience;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.summary.Hindsight;
import sadvise.summary.Kind;
import sadvise.summary.Kinds;
import sadvise.summary.Portrait;
import sadvise.summary.Selection;
import sadvise.summary.Uptake;

/** One user's history, picked by the filters and judged as {@code check} would judge it. */
record UserReview(Knowledge knowledge, Selection selection, Experience experience, Counsel counsel, List<Kind> kinds) {
    static UserReview of(Session session, Sources sources, Filters filters) throws InputException {
        Terminal terminal = session.terminal();
        Selection selection = filters.selection(terminal.clock().instant(), Filters.zone(sources, terminal));
        Knowledge knowledge = sources.load(session);
        if (!knowledge.runs().isEmpty()) {
            knowledge.skips().forEach(terminal::note);
        }
        Instant since = selection.since();
        Duration window = session.site().historyWindow();
        if (sources.isLive() && since != null && since.isBefore(knowledge.now().minus(window))) {
            terminal.note("Slurm is asked for the last " + window.toDays()
                    + " days; for older jobs, save sacct's output and give it with --history");
        }

        Preferences own = Preferences.of(session.site(), session.config());
        return of(
                knowledge,
                selection,
                Counsel.of(
                        session,
                        sources,
                        knowledge.cluster(),
                        submission -> own.then(session.config().choicesFor(submission, knowledge.cluster()))));
    }

    static UserReview of(Knowledge knowledge, Selection selection, Counsel counsel) {
        Experience experience = knowledge.experience();
        return new UserReview(
                knowledge,
                selection,
                experience,
                counsel,
                Kinds.of(
                        knowledge.runs().stream().filter(selection::takes).toList(),
                        knowledge.user(),
                        knowledge.now(),
                        experience,
                        submission -> counsel.now(submission, experience)));
    }

    /** The kinds with how advice fared. If none is on record, and a replay is wanted, that stands in for it. */
    Portrait portrait(boolean replay) {
        Uptake uptake = Uptake.of(knowledge.receipts(), experience, selection);
        return new Portrait(
                knowledge.user().name(),
                kinds,
                uptake,
                replay && uptake.given() == 0
                        ? Hindsight.of(
                                knowledge.runs(),
                                selection,
                                counsel.clusterThen().accounting(),
                                counsel::then)
                        : Hindsight.NONE);
    }

    /** Why there are no kinds. */
    String whyEmpty(Session session, Sources sources, Filters filters) {
        if (!knowledge.runs().isEmpty()) {
            return noMatch(knowledge.runs().size(), filters);
        }
        return sources.isLive()
                ? "the history is empty: Slurm's accounting shows no jobs of "
                        + knowledge.user().name() + " in the last "
                        + session.site().historyWindow().toDays() + " days"
                : noSavedJobs(sources);
    }

    static String noMatch(int runs, Filters filters) {
        return "no job matches " + filters.typed() + "; the history has " + Plural.of(runs, "job");
    }

    static String noSavedJobs(Sources sources) {
        return "the history is empty: there are no jobs in " + sources.historyNames();
    }
}
