package sadvise.analysis.check;

import java.util.List;
import java.util.stream.Stream;
import sadvise.engine.Decision;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.scheduler.foreign.Scheduler;

/**
 * What {@code check} says of one script, or one component of a heterogeneous job.
 *
 * @param component counts from 0
 * @param assumed what the script does not say, and the request depends on
 * @param directives for each finding, the lines that make its suggestions
 */
public record CheckReport(
        String script,
        int component,
        Scheduler scheduler,
        Request request,
        List<Finding> findings,
        List<String> assumed,
        List<List<String>> directives) {
    static CheckReport ofSlurm(String script, int component, Decision decision, List<Finding> onDisk) {
        List<Finding> findings =
                Stream.concat(onDisk.stream(), decision.findings().stream()).toList();
        return new CheckReport(
                script,
                component,
                Scheduler.SLURM,
                decision.advice().jobOnCluster().request(),
                findings,
                List.of(),
                findings.stream()
                        .map(finding -> finding.suggest().stream()
                                .map(change -> "#SBATCH " + change.option())
                                .toList())
                        .toList());
    }

    public boolean warns() {
        return findings.stream().anyMatch(finding -> finding.severity() != Severity.NOTE);
    }
}
