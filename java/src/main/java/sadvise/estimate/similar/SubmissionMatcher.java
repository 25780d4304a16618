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

/** Matches receipts to runs. SPANK never sees a job's id, so most are matched by name, command line and time. */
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

    /** Adds or replaces a receipt, and says whether it is still without a run. */
    public boolean add(SubmissionRecord receipt) {
        boolean fresh = byTicket.put(receipt.ticket(), receipt) == null;
        if (!receipt.jobId().isEmpty()) {
            ticketOfJob.put(receipt.jobId(), receipt.ticket());
        } else if (fresh) {
            unclaimed
                    .computeIfAbsent(receipt.name(), name -> new TreeMap<>())
                    .computeIfAbsent(receipt.at().getEpochSecond(), second -> new ArrayList<>(1))
                    .add(receipt.ticket());
        }
        return !claimed.contains(receipt.ticket());
    }

    /** The receipt of a run. All tasks of an array, and all parts of a heterogeneous job, have the same one. */
    public @Nullable SubmissionRecord claim(Run run) {
        if (byTicket.isEmpty() || run.submit() == null) {
            return null;
        }
        long submitted = run.submit().getEpochSecond();
        String job = jobOf(run.id());
        SubmissionRecord receipt = byTicket.get(ticketOfJob.get(job));
        if (receipt == null || !isInTime(receipt, submitted)) {
            receipt = nearest(run, submitted);
        }
        if (receipt != null) {
            ticketOfJob.put(job, receipt.ticket());
            claimed.add(receipt.ticket());
        }
        return receipt;
    }

    private static boolean isInTime(SubmissionRecord receipt, long submitted) {
        long wait = submitted - receipt.at().getEpochSecond();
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
                SubmissionRecord receipt = byTicket.get(tickets.get(i));
                if (receipt != null
                        && receipt.jobId().isEmpty()
                        && (line.isEmpty()
                                || receipt.signature().lineDigest().isEmpty()
                                || line.equals(receipt.signature().lineDigest()))) {
                    tickets.remove(i);
                    return receipt;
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
