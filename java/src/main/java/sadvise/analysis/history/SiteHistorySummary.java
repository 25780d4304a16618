package sadvise.analysis.history;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sadvise.cli.option.FilterOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.PastJobAdvisor;
import sadvise.context.UserData;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.job.User;
import sadvise.query.OwnSubmissionsQuery;
import sadvise.query.SiteQueries;
import sadvise.render.html.Report;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.settings.Preferences;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

/** Every user's history, each judged on its own and by the site's defaults. */
public final class SiteHistorySummary {
    private final CommandSession session;
    private final Terminal terminal;
    private final SourceOptions sources;
    private final FilterOptions filters;
    private final List<String> notes = new ArrayList<>();

    private SiteHistorySummary(CommandSession session, SourceOptions sources, FilterOptions filters) {
        this.session = session;
        this.terminal = session.terminal();
        this.sources = sources;
        this.filters = filters;
    }

    public static Report report(CommandSession session, SourceOptions sources, FilterOptions filters)
            throws InputException {
        return new SiteHistorySummary(session, sources, filters).report();
    }

    private Report report() throws InputException {
        Instant now = terminal.clock().instant();
        ZoneId zone = FilterOptions.zone(sources, terminal);
        RunFilter selection = filters.toFilter(now, zone);
        boolean live = sources.isLive();
        Instant until = Objects.requireNonNullElse(selection.until(), now);
        Instant from = Objects.requireNonNullElse(
                selection.since(), until.minus(session.site().historyWindow()));
        Cluster cluster = sources.clusterIfAny(session, notes::add);
        List<Run> runs = live ? liveRuns(from, until.isAfter(now) ? now : until) : sources.savedRuns(session);
        if (runs.isEmpty()) {
            throw new InputException(
                    live
                            ? "the history is empty: Slurm's accounting shows you no jobs since "
                                    + LocalDate.ofInstant(from, zone)
                            : UserHistorySummary.noSavedJobs(sources));
        }
        if (runs.stream().noneMatch(selection::matches)) {
            throw new InputException(UserHistorySummary.noMatch(runs.size(), filters));
        }
        Map<String, List<Run>> byUser =
                runs.stream().collect(Collectors.groupingBy(Run::user, TreeMap::new, Collectors.toList()));
        if (live && byUser.keySet().equals(Set.of(terminal.userName()))) {
            notes.add(
                    "Slurm shows only your own jobs; with PrivateData=jobs, only its operators and admins see everyone's");
        }
        Map<String, List<SubmissionRecord>> records =
                live && session.hasService() ? records(from, byUser.keySet()) : Map.of();
        Preferences defaults = session.site().preferences();
        PastJobAdvisor counsel = PastJobAdvisor.of(session, sources, cluster, submission -> defaults);
        List<UserSummary> users;
        try (ProgressLine progress = terminal.progress("judging", runs.size())) {
            users = List.copyOf(byUser.entrySet()).parallelStream()
                    .map(own -> {
                        UserData userData = new UserData(
                                cluster,
                                User.named(own.getKey()),
                                own.getValue(),
                                records.getOrDefault(own.getKey(), List.of()),
                                live ? now : UserData.justAfter(own.getValue(), terminal.clock()),
                                List.of());
                        UserSummary portrait = UserHistorySummary.of(userData, selection, counsel)
                                .withUptake(records.isEmpty());
                        progress.advance(own.getValue().size());
                        return portrait;
                    })
                    .toList();
        }
        notes.forEach(terminal::note);
        return new Report(users, true, cluster, filters.typed(), notes, now, zone);
    }

    private List<Run> liveRuns(Instant from, Instant to) throws SlurmException {
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (ProgressLine progress = terminal.progress("reading accounting", 0)) {
            new Sacct(session.slurm())
                    .runs(null, from, to.plusSeconds(1), run -> {
                        runs.put(run.key(), run);
                        progress.advance(1);
                    })
                    .notes()
                    .forEach(note -> notes.add("sacct: " + note));
        }
        return List.copyOf(runs.values());
    }

    private Map<String, List<SubmissionRecord>> records(Instant since, Set<String> users) {
        Map<String, List<SubmissionRecord>> records = new HashMap<>();
        try {
            for (String user : session.ask(new SiteQueries.AdvisedUsers(since)).users()) {
                if (users.contains(user)) {
                    records.put(user, recordsOf(user, since));
                }
            }
            return records;
        } catch (InputException e) {
            notes.add("skipped the record of advice: " + e.getMessage());
            return Map.of();
        }
    }

    private List<SubmissionRecord> recordsOf(String user, Instant since) throws InputException {
        // A submission made meanwhile shifts the pages, so that one receipt can come twice.
        Map<String, SubmissionRecord> byTicket = new LinkedHashMap<>();
        for (int skip = 0; skip < OwnSubmissionsQuery.MAX_RECORDS; skip += OwnSubmissionsQuery.MAX_PER_REPLY) {
            List<SubmissionRecord> page =
                    session.ask(new SiteQueries.SubmissionsOf(user, skip)).records();
            page.stream()
                    .filter(record -> !record.at().isBefore(since))
                    .forEach(record -> byTicket.put(record.ticket(), record));
            if (page.size() < OwnSubmissionsQuery.MAX_PER_REPLY
                    || page.get(page.size() - 1).at().isBefore(since)) {
                break;
            }
        }
        return List.copyOf(byTicket.values());
    }
}
