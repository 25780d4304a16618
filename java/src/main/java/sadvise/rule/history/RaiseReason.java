package sadvise.rule.history;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.ComparedRunLine;
import sadvise.history.Run;
import sadvise.job.Change;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;

/**
 * A reason to ask for more.
 *
 * @param amount what to ask for; no more than the request when the cluster has no more, or it has been raised already
 * @param change the option that asks for it, or null in those cases
 * @param runs those that show the need
 * @param reasoning how the amount follows from them
 */
record RaiseReason(
        Cause cause,
        String message,
        double amount,
        @Nullable Change change,
        List<Run> runs,
        String reasoning) {
    /** What shows that the request is too small. */
    enum Cause {
        KILLED,
        CLOSE
    }

    private static final double CLOSE_COST = 0.7;

    Finding finding(String rule, Resource resource) {
        Supplier<List<String>> steps =
                () -> Stream.concat(runs.stream().map(run -> ComparedRunLine.of(run, resource)), Stream.of(reasoning))
                        .toList();
        return Finding.of(
                        rule,
                        Severity.WARNING,
                        resource == Resource.MEMORY ? FindingTopic.MEMORY : FindingTopic.TIME,
                        message,
                        cause == Cause.KILLED ? 1 : CLOSE_COST)
                .suggesting(change == null ? List.of() : List.of(change))
                .basedOn(new Finding.Basis(runs.size(), 0, 0, steps));
    }
}
