package sadvise.analysis.history;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import sadvise.cluster.Cluster;

/**
 * What a report is about.
 *
 * @param users with at least one family of jobs among them
 * @param filters how the runs were picked; empty if all are in
 * @param notes what the reader should know is missing
 */
public record HistoryReport(
        List<UserSummary> users,
        boolean site,
        Cluster cluster,
        String filters,
        List<String> notes,
        Instant madeAt,
        ZoneId zone) {}
