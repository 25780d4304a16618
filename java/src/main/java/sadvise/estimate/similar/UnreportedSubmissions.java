package sadvise.estimate.similar;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;

/** The submissions of one job that accounting has not yet reported, summed so that a long loop of them costs little. */
final class UnreportedSubmissions {
    /** A submission that has not shown up in accounting after this long was refused, or only a test. */
    private static final long LONGEST_SECONDS = 3600;

    private final Map<String, SubmissionRecord> byTicket = new HashMap<>();

    /** For each epoch second, how many jobs and array tasks made each request. */
    private final NavigableMap<Long, Map<ResourceAmounts, Integer>> tasks = new TreeMap<>();

    /** Replaces any with its ticket. */
    void add(SubmissionRecord record) {
        remove(record.ticket());
        byTicket.put(record.ticket(), record);
        count(record, record.tasks());
    }

    void remove(String ticket) {
        SubmissionRecord known = byTicket.remove(ticket);
        if (known != null) {
            count(known, -known.tasks());
        }
    }

    /** How many jobs and array tasks count as in flight at an epoch second. */
    int tasksAt(long now) {
        int sum = 0;
        for (Map<ResourceAmounts, Integer> second :
                tasks.tailMap(now - LONGEST_SECONDS).values()) {
            for (int count : second.values()) {
                sum += count;
            }
        }
        return sum;
    }

    /** What they asked for. */
    Stream<ResourceAmounts> requestsAt(long now) {
        return tasks.tailMap(now - LONGEST_SECONDS).values().stream().flatMap(second -> second.keySet().stream());
    }

    private void count(SubmissionRecord record, int change) {
        long at = record.at().getEpochSecond();
        Map<ResourceAmounts, Integer> second = tasks.computeIfAbsent(at, first -> new HashMap<>(2));
        second.merge(record.asked(), change, (was, more) -> was + more == 0 ? null : was + more);
        if (second.isEmpty()) {
            tasks.remove(at);
        }
    }
}
