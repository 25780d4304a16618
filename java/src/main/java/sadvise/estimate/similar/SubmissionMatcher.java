package sadvise.estimate.similar;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;

/** Matches submission records to runs. SPANK never sees a job's id, so most are matched by name, command line and time. */
public final class SubmissionMatcher {
    /** How long sbatch may take from the hook to the controller, with a prompt and a retry in between. */
    private static final long LATEST_SECONDS = 120;

    /** How far a login node's clock may be ahead of the controller's. */
    private static final long SKEW_SECONDS = 5;

    private static final int MOST_TRIED = 500;

    private final Map<String, SubmissionRecord> byTicket = new HashMap<>();
    private final Map<String, String> ticketOfJob = new HashMap<>();
    private final Set<String> claimed = new HashSet<>();
    private final Map<String, TreeMap<Long, List<String>>> unclaimed = new HashMap<>();

    /** Adds or replaces a submission record, and says whether it is still without a run. */
    public boolean add(SubmissionRecord record) {
        boolean fresh = byTicket.put(record.ticket(), record) == null;
        if (!record.jobId().isEmpty()) {
            ticketOfJob.put(record.jobId(), record.ticket());
        } else if (fresh) {
            unclaimed
                    .computeIfAbsent(record.name(), name -> new TreeMap<>())
                    .computeIfAbsent(record.at().getEpochSecond(), second -> new ArrayList<>(1))
                    .add(record.ticket());
        }
        return !claimed.contains(record.ticket());
    }

    /** The submission record of a run. All tasks of an array, and all parts of a heterogeneous job, have the same one. */
    public @Nullable SubmissionRecord claim(Run run) {
        if (byTicket.isEmpty() || run.submit() == null) {
            return null;
        }
        long submitted = run.submit().getEpochSecond();
        String job = jobOf(run.id());
        SubmissionRecord record = byTicket.get(ticketOfJob.get(job));
        if (record == null || !isInTime(record, submitted)) {
            record = nearest(run, submitted);
        }
        if (record != null) {
            ticketOfJob.put(job, record.ticket());
            claimed.add(record.ticket());
        }
        return record;
    }

    private static boolean isInTime(SubmissionRecord record, long submitted) {
        long wait = submitted - record.at().getEpochSecond();
        // A requeued job is submitted anew under its id, up to days later. Ids take far longer to wrap around.
        return wait >= -LATEST_SECONDS && wait <= Duration.ofDays(30).toSeconds();
    }

    private @Nullable SubmissionRecord nearest(Run run, long submitted) {
        TreeMap<Long, List<String>> named = unclaimed.get(run.name());
        if (named == null) {
            return null;
        }
        SubmissionRecord before = take(
                named.subMap(submitted - LATEST_SECONDS, true, submitted, true)
                        .descendingMap()
                        .values(),
                run);
        return before != null
                ? before
                : take(
                        named.subMap(submitted, false, submitted + SKEW_SECONDS, true)
                                .values(),
                        run);
    }

    private @Nullable SubmissionRecord take(Collection<List<String>> seconds, Run run) {
        String line = run.signature().lineDigest();
        int tried = 0;
        for (List<String> tickets : seconds) {
            for (int i = 0; i < tickets.size() && tried++ < MOST_TRIED; i++) {
                SubmissionRecord record = byTicket.get(tickets.get(i));
                if (record != null
                        && record.jobId().isEmpty()
                        && (line.isEmpty()
                                || record.signature().lineDigest().isEmpty()
                                || line.equals(record.signature().lineDigest()))) {
                    tickets.remove(i);
                    return record;
                }
            }
        }
        return null;
    }

    private static String jobOf(String id) {
        int mark = Math.max(id.indexOf('_'), id.indexOf('+'));
        return mark < 0 ? id : id.substring(0, mark);
    }
}
