package sadvise.analysis.history;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;
import sadvise.cluster.Cluster;
import sadvise.config.UserConfig;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.JobLog;
import sadvise.context.UserData;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.job.User;
import sadvise.query.OwnSubmissionsQuery;
import sadvise.query.SiteQueries;
import sadvise.settings.JobSettings;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

/** Every user's history, each advised separately and under the site's defaults. */
public final class SiteHistorySummary {
    private SiteHistorySummary() {}

    public static HistoryReport report(DataSources sources, RunFilter filter) throws InputException {
        CommandSession session = sources.session();
        Terminal terminal = session.terminal();
        Instant now = terminal.clock().instant();
        boolean live = sources.isLive();
        Instant until = Objects.requireNonNullElse(filter.until(), now);
        Instant earliest = until.minus(session.site().historyWindow());
        Instant from = Objects.requireNonNullElse(filter.since(), earliest);
        List<String> notes = new ArrayList<>();
        Cluster cluster = sources.clusterIfAny(terminal::note);
        JobLog log = sources.readLog(from, until.isAfter(now) ? now : until);
        log.notes().forEach(terminal::note);
        if (!log.faults().isEmpty()) {
            notes.add("Some of accounting's records could not be read, and are left out.");
        }
        List<Run> runs = log.runs();
        if (runs.stream().noneMatch(filter::matches)) {
            String slurmShows = "you no jobs since " + LocalDate.ofInstant(from, sources.zone());
            throw new InputException(UserHistorySummary.whyEmpty(sources, filter, runs.size(), slurmShows));
        }
        Map<String, List<Run>> byUser =
                runs.stream().collect(Collectors.groupingBy(Run::user, TreeMap::new, Collectors.toList()));
        if (live && byUser.keySet().equals(Set.of(terminal.userName()))) {
            terminal.note(
                    "Slurm shows only your own jobs; with PrivateData=jobs, only its operators and admins see everyone's");
            notes.add("Slurm showed only the jobs of " + terminal.userName() + ", who made this report.");
        }
        byUser.values().removeIf(own -> own.stream().noneMatch(filter::matches));
        Map<String, List<SubmissionRecord>> records =
                live && session.hasService() ? records(session, from, byUser.keySet(), notes) : Map.of();
        int mostReplayed = !records.isEmpty()
                ? 0
                : ReplayBound.forUsers(byUser.values().stream()
                        .map(own -> (int) own.stream().filter(filter::matches).count())
                        .toList());
        List<UserSummary> users;
        try (ProgressLine progress = terminal.progress("advising", runs.size())) {
            // A task for each user, the heaviest first. A parallel stream would deal them out in a few uneven parts.
            List<ForkJoinTask<UserSummary>> tasks = byUser.entrySet().stream()
                    .sorted(Comparator.comparingInt(own -> -own.getValue().size()))
                    .map(own -> ForkJoinTask.adapt(() -> {
                        UserData userData = new UserData(
                                cluster,
                                User.named(own.getKey()),
                                own.getValue(),
                                records.getOrDefault(own.getKey(), List.of()),
                                live ? now : UserData.justAfter(own.getValue(), terminal.clock()),
                                List.of(),
                                false);
                        UserSummary summary = new UserHistorySummary(
                                        sources, userData, filter, UserConfig.ABSENT, JobSettings.NONE)
                                .withUptake(mostReplayed);
                        progress.advance(own.getValue().size());
                        return summary;
                    }))
                    .toList();
            users = ForkJoinTask.invokeAll(tasks).stream()
                    .map(ForkJoinTask::join)
                    .sorted(Comparator.comparing(UserSummary::user))
                    .toList();
        }
        return HistoryReport.of(users, mostReplayed, true, cluster, filter, notes, sources);
    }

    private static Map<String, List<SubmissionRecord>> records(
            CommandSession session, Instant since, Set<String> users, List<String> notes) {
        Map<String, List<SubmissionRecord>> records = new HashMap<>();
        try {
            for (String user : session.ask(new SiteQueries.AdvisedUsers(since))) {
                if (users.contains(user)) {
                    records.put(user, recordsOf(session, user, since));
                }
            }
            return records;
        } catch (InputException e) {
            session.terminal().note("skipped the record of advice: " + e.getMessage());
            notes.add("The record of advice could not be read. The site's service gives it only to admins.");
            return Map.of();
        }
    }

    private static List<SubmissionRecord> recordsOf(CommandSession session, String user, Instant since)
            throws InputException {
        // A submission made meanwhile shifts the pages, so that one record can come twice.
        Map<String, SubmissionRecord> byTicket = new LinkedHashMap<>();
        for (int skip = 0; skip < OwnSubmissionsQuery.MAX_RECORDS; skip += OwnSubmissionsQuery.MAX_PER_REPLY) {
            List<SubmissionRecord> page = session.ask(new SiteQueries.SubmissionsOf(user, skip));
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
