package sadvise.engine;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;

/** The findings on one request: the costliest first, with suggestions that can all be followed together.
 *
 * @param plannedTime the likely run time, for {@code --time-min}; null when none is set
 */
public record Advice(
        JobOnCluster jobOnCluster,
        List<Finding> findings,
        @Nullable Duration plannedTime) {
    /** More findings than this would not be read at a submission. */
    public static final int MOST_AT_SUBMISSION = 3;

    public Advice {
        findings = List.copyOf(findings);
    }

    public Advice(JobOnCluster jobOnCluster, List<Finding> findings) {
        this(jobOnCluster, findings, null);
    }

    /** Every suggested option, once. */
    public List<Change> changes() {
        return changesOf(findings);
    }

    public static List<Change> changesOf(List<Finding> findings) {
        return findings.stream()
                .flatMap(finding -> finding.suggest().stream())
                .distinct()
                .toList();
    }

    /** The figures that following all of the advice would change. */
    public ResourceAmounts advised() {
        return effectOf(changes());
    }

    /** The figures that some changes would give the request, where they differ from its own. */
    public ResourceAmounts effectOf(List<Change> changes) {
        return ResourceAmounts.of(jobOnCluster.with(changes).effective())
                .changedFrom(ResourceAmounts.of(jobOnCluster.effective()));
    }

    /** Whether anything is more than a note. */
    public boolean warns() {
        return findings.stream().anyMatch(finding -> finding.severity() != Severity.NOTE);
    }
}
