package sadvise.metrics;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sadvise.cluster.Cluster;
import sadvise.estimate.UserHistory;
import sadvise.history.CredibleUsage;
import sadvise.history.IncompleteRuns;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.sync.HostServices;

/**
 * One user's runs that ended in the last seven days, from the store.
 *
 * @param byPartition covers every one of those runs
 * @param runs at most {@link #MOST_KEPT} of them
 * @param records the user's newest submissions, at most as many; none if no run ended
 */
public record UserWeek(Map<String, ResourceHours> byPartition, List<Run> runs, List<SubmissionRecord> records) {
    public static final Duration LENGTH = Duration.ofDays(7);
    static final int MOST_KEPT = 20_000;

    /** Submissions wait for the store while it reads one page. */
    static final int PAGE = 2_000;

    public static UserWeek read(HostServices services, Cluster cluster, String user, Instant now)
            throws InputException {
        RunTable table = new RunTable(services.source());
        Map<String, ResourceHours> byPartition = new HashMap<>();
        List<Run> kept = new ArrayList<>();
        List<Run> page = List.of();
        do {
            Run last = page.isEmpty() ? null : page.get(page.size() - 1);
            page = services.read(table.endedSince(user, now.minus(LENGTH), last, PAGE));
            for (Run stored : page) {
                Run run = CredibleUsage.on(cluster, stored);
                byPartition.merge(run.partition(), ResourceHours.of(run), ResourceHours::plus);
                if (kept.size() < MOST_KEPT) {
                    kept.add(run);
                }
            }
        } while (page.size() == PAGE);
        List<SubmissionRecord> records =
                kept.isEmpty() ? List.of() : services.read(new SubmissionTable(services.source()).of(user, MOST_KEPT));
        return new UserWeek(byPartition, IncompleteRuns.complete(kept, records), records);
    }

    public ResourceHours total() {
        return byPartition.values().stream().reduce(ResourceHours.NONE, ResourceHours::plus);
    }

    /** Groups the runs and submissions into jobs, which takes far longer than adding them up. */
    public UserHistory toHistory(Cluster cluster) {
        UserHistory history = new UserHistory(cluster.accounting());
        records.forEach(history::add);
        history.addAll(runs);
        return history;
    }
}
