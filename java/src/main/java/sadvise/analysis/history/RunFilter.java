package sadvise.analysis.history;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.script.text.Words;

/**
 * Which runs to count. What is null or empty lets every run through.
 *
 * @param until the first moment that is left out
 * @param names tests of a job's name or its script's; one must match
 * @param description the options that say this, as they would be typed
 */
public record RunFilter(
        @Nullable Instant since,
        @Nullable Instant until,
        List<Predicate<String>> names,
        Set<RunState> states,
        Set<String> partitions,
        Set<String> accounts,
        String description) {
    public static final RunFilter ALL = new RunFilter(null, null, List.of(), Set.of(), Set.of(), Set.of(), "");

    /** When a run was submitted, or the nearest time to that which its record has. */
    public static @Nullable Instant dateOf(Run run) {
        return run.submit() != null ? run.submit() : run.start() != null ? run.start() : run.end();
    }

    public boolean matches(Run run) {
        return covers(dateOf(run))
                && matchesName(run.name(), run.signature())
                && (accounts.isEmpty() || accounts.stream().anyMatch(run.account()::equalsIgnoreCase))
                && (states.isEmpty() || states.contains(run.state()))
                && (partitions.isEmpty()
                        || Stream.of(run.partition().split(",", -1)).anyMatch(partitions::contains));
    }

    /** A submission record has no state, partition or account, so those do not narrow it. */
    public boolean matches(SubmissionRecord record) {
        return covers(record.at()) && matchesName(record.name(), record.signature());
    }

    public boolean covers(@Nullable Instant date) {
        return date == null
                ? since == null && until == null
                : (since == null || !date.isBefore(since)) && (until == null || date.isBefore(until));
    }

    private boolean matchesName(String name, CommandSignature signature) {
        if (names.isEmpty()) {
            return true;
        }
        String script = Words.baseName(signature.script());
        return names.stream().anyMatch(test -> test.test(name) || (!script.isEmpty() && test.test(script)));
    }
}
