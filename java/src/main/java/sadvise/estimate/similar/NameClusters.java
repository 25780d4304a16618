package sadvise.estimate.similar;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.job.CommandSignature;

/**
 * Finds sample names that cannot be recognised by a digit. Once {@code liver_align}, {@code lung_align} and {@code brain_align} have run
 * with one request, {@code heart_align} with that request is most likely the same job.
 */
final class NameClusters {
    private static final int FEWEST_NAMES = 3;
    private static final int KEPT = 30;
    private static final int SHORTEST_WORD = 3;
    private static final Pattern EXTENSION = Pattern.compile("\\.\\p{Alpha}{1,6}$");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}#]+");

    private record ClusterKey(String word, String shape, int cpus, double memory, double time) {}

    private final Map<ClusterKey, Deque<TrackedRun>> runs = new HashMap<>();

    /** The words that similar names would share: its first and its last, marked as such. */
    static List<String> endWords(String stem) {
        List<String> words = Stream.of(
                        BETWEEN_WORDS.split(EXTENSION.matcher(stem).replaceFirst(""), -1))
                .filter(word -> !word.isEmpty())
                .toList();
        if (words.size() < 2) {
            return List.of();
        }
        return Stream.of("^" + words.get(0), words.get(words.size() - 1) + "$")
                .filter(word -> word.length() > SHORTEST_WORD)
                .toList();
    }

    /** Few submissions need the clusters, so runs are indexed on first use. */
    private final List<TrackedRun> unindexed = new ArrayList<>();

    void add(TrackedRun ended) {
        if (!ended.identity().endWords().isEmpty()) {
            unindexed.add(ended);
        }
    }

    private void index(TrackedRun tracked) {
        for (String word : tracked.identity().endWords()) {
            Deque<TrackedRun> known = runs.computeIfAbsent(
                    key(word, tracked.run().signature(), tracked.request()), key -> new ArrayDeque<>(2));
            if (!known.contains(tracked)) {
                known.addLast(tracked);
            }
            if (known.size() > KEPT) {
                known.removeFirst();
            }
        }
    }

    /** The latest ended runs of the cluster that a new name belongs to; none unless it has several names. */
    Collection<TrackedRun> of(JobIdentity identity, CommandSignature signature, RequestedSize request) {
        if (!identity.endWords().isEmpty()) {
            unindexed.forEach(this::index);
            unindexed.clear();
        }
        for (String word : identity.endWords()) {
            Deque<TrackedRun> known = runs.get(key(word, signature, request));
            if (known != null
                    && known.stream()
                                    .map(tracked -> tracked.request().stem())
                                    .distinct()
                                    .count()
                            >= FEWEST_NAMES) {
                return known;
            }
        }
        return List.of();
    }

    private static ClusterKey key(String word, CommandSignature signature, RequestedSize request) {
        return new ClusterKey(word, signature.shape(), request.cpus(), request.memory(), request.time());
    }
}
