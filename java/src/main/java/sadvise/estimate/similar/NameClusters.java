package sadvise.estimate.similar;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.job.CommandSignature;

/**
 * Finds sample names that have no digit to give them away. Once {@code liver_align}, {@code lung_align} and {@code brain_align} have run
 * with one request, {@code heart_align} with that request is most likely the same job.
 */
final class NameClusters {
    private static final int FEWEST_NAMES = 3;
    private static final int KEPT = 30;
    private static final int SHORTEST_WORD = 3;
    private static final Pattern EXTENSION = Pattern.compile("\\.\\p{Alpha}{1,6}$");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}#]+");

    private record Trait(String word, String shape, int cpus, double memory, double time) {}

    private final Map<Trait, Deque<TrackedRun>> runs = new HashMap<>();

    /** The words that a name's relatives would share: its first and its last, marked as such. */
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

    void add(TrackedRun entry, JobIdentity identity) {
        for (String word : identity.endWords()) {
            Deque<TrackedRun> known =
                    runs.computeIfAbsent(trait(word, entry.run.signature(), entry.ask), trait -> new ArrayDeque<>(2));
            if (!known.contains(entry)) {
                known.addLast(entry);
            }
            if (known.size() > KEPT) {
                known.removeFirst();
            }
        }
    }

    /** The latest ended runs of a new name's relatives; none unless they have several names themselves. */
    Collection<TrackedRun> of(JobIdentity identity, CommandSignature signature, RequestedSize ask) {
        for (String word : identity.endWords()) {
            Deque<TrackedRun> known = runs.get(trait(word, signature, ask));
            if (known != null
                    && known.stream().map(entry -> entry.ask.stem()).distinct().count() >= FEWEST_NAMES) {
                return known;
            }
        }
        return List.of();
    }

    private static Trait trait(String word, CommandSignature signature, RequestedSize ask) {
        return new Trait(word, signature.shape(), ask.cpus(), ask.memory(), ask.time());
    }
}
