package sadvise.analysis.history;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.history.Run;
import sadvise.job.InputException;

/**
 * What a report is about.
 *
 * @param users each with at least one family of jobs
 * @param families those of all the users, the most wasteful first
 * @param mostReplayed how many of each user's latest jobs were replayed, where their advice is not on record
 * @param guarded whether the site runs a guard, and its record could be read
 * @param notes what the reader should know is missing, as sentences
 */
public record HistoryReport(
        List<UserSummary> users,
        List<FamilySummary> families,
        UsageByPeriod periods,
        MemoryTierUsage tiers,
        int mostReplayed,
        List<Rescue> rescues,
        boolean guarded,
        boolean site,
        Cluster cluster,
        RunFilter filter,
        List<String> notes,
        Instant madeAt,
        ZoneId zone) {
    static HistoryReport of(
            List<UserSummary> users,
            int mostReplayed,
            boolean site,
            Cluster described,
            RunFilter filter,
            List<String> notes,
            DataSources sources) {
        Cluster cluster = sources.mayBeOtherCluster() ? Cluster.UNKNOWN : described;
        List<FamilySummary> families = FamilySummaries.ranked(
                users.stream().flatMap(user -> user.families().stream()).toList());
        List<Run> runs =
                families.stream().flatMap(family -> family.runs().stream()).toList();
        List<String> missing = new ArrayList<>(notes);
        if (cluster.nodes().isEmpty()) {
            missing.add("The cluster's nodes and limits were not known, so no suggestion is checked against them.");
        }
        CommandSession session = sources.session();
        List<Rescue> rescues = List.of();
        boolean guarded = false;
        if (sources.isLive() && session.hasService()) {
            try {
                rescues = Rescue.among(runs, session);
                guarded = session.site().guard().isOn();
            } catch (InputException e) {
                session.terminal().note("skipped the guard's record: " + e.getMessage());
                missing.add("The record of what the guard rescued could not be read.");
            }
        }
        return new HistoryReport(
                users,
                families,
                UsageByPeriod.of(runs, sources.zone()),
                MemoryTierUsage.of(runs, cluster),
                mostReplayed,
                rescues,
                guarded,
                site,
                cluster,
                filter,
                missing,
                sources.terminal().clock().instant(),
                sources.zone());
    }

    public String day(Instant moment) {
        return LocalDate.ofInstant(moment, zone).toString();
    }
}
