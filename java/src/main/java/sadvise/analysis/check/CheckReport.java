package sadvise.analysis.check;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sadvise.engine.Decision;
import sadvise.estimate.UserHistory;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;
import sadvise.scheduler.foreign.Scheduler;

/**
 * What {@code check} says of one script, or one component of a heterogeneous job.
 *
 * @param component counts from 0
 * @param assumed what the script does not say, and the request depends on
 * @param directives for each finding, the lines that make its suggestions
 * @param whyNoCut what keeps its past runs from justifying a cut, if anything does; worked out on demand
 */
public record CheckReport(
        String script,
        int component,
        Scheduler scheduler,
        Request request,
        List<Finding> findings,
        List<String> assumed,
        List<List<String>> directives,
        Supplier<String> whyNoCut) {
    static CheckReport ofSlurm(
            String script, int component, Decision decision, List<Finding> onDisk, UserHistory history) {
        JobOnCluster job = decision.advice().jobOnCluster();
        List<Finding> findings =
                Stream.concat(onDisk.stream(), decision.findings().stream()).toList();
        return new CheckReport(
                script,
                component,
                Scheduler.SLURM,
                job.request(),
                findings,
                List.of(),
                findings.stream()
                        .map(finding -> finding.suggest().stream()
                                .map(change -> "#SBATCH " + change.option())
                                .toList())
                        .toList(),
                () -> history.similarTo(job.submission(), job.effective()).whyNoCut());
    }

    public boolean warns() {
        return findings.stream().anyMatch(finding -> finding.severity() != Severity.NOTE);
    }
}
