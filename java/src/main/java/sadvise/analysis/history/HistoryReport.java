package sadvise.analysis.history;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.context.DataSources;
import sadvise.history.Run;

/**
 * What a report is about.
 *
 * @param users each with at least one family of jobs
 * @param families those of all the users, the most wasteful first
 * @param notes what the reader should know is missing, as sentences
 */
public record HistoryReport(
        List<UserSummary> users,
        List<FamilySummary> families,
        UsageByPeriod periods,
        MemoryTierUsage tiers,
        boolean site,
        Cluster cluster,
        RunFilter filter,
        List<String> notes,
        Instant madeAt,
        ZoneId zone) {
    static HistoryReport of(
            List<UserSummary> users,
            boolean site,
            Cluster cluster,
            RunFilter filter,
            List<String> notes,
            DataSources sources) {
        List<FamilySummary> families = FamilySummaries.ranked(
                users.stream().flatMap(user -> user.families().stream()).toList());
        List<Run> runs =
                families.stream().flatMap(family -> family.runs().stream()).toList();
        List<String> missing = new ArrayList<>(notes);
        if (cluster.nodes().isEmpty()) {
            missing.add("The cluster's nodes and limits were not known, so no suggestion is checked against them.");
        }
        return new HistoryReport(
                users,
                families,
                UsageByPeriod.of(runs, sources.zone()),
                MemoryTierUsage.of(runs, cluster),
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
