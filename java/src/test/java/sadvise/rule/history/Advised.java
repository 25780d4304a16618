package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.BillingWeights;
import sadvise.cluster.Cluster;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.cluster.SchedulingConfig;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.job.Caution;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.RequestBuilder;
import sadvise.job.Submission;
import sadvise.lab.Examples;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.rule.Thresholds;

/** Runs the history rules as the engine does. */
final class Advised {
    /** Nodes of 62G and 123G, and a limit of four days. */
    static final Cluster CLUSTER = cluster(TestRuns.SAMPLED, MemoryPolicy.NONE);

    private Advised() {}

    static Cluster cluster(AccountingConfig accounting, MemoryPolicy memory) {
        return new Cluster(
                "test",
                List.of(nodes("62G"), nodes("123G")),
                List.of(new Partition(
                        "main",
                        true,
                        Duration.ofDays(4),
                        Duration.ofHours(12),
                        null,
                        null,
                        memory,
                        false,
                        PartitionAccess.OPEN,
                        "")),
                List.of(),
                new SchedulingConfig(
                        MemoryPolicy.NONE,
                        true,
                        false,
                        null,
                        CpuPolicy.NONE,
                        null,
                        24_11_00,
                        BillingWeights.Formula.UNKNOWN),
                accounting);
    }

    static List<Finding> on(TestRuns runs) {
        return on(runs, runs.request());
    }

    static List<Finding> on(TestRuns runs, RequestBuilder request) {
        return on(runs.history(), runs.submission(request), CLUSTER, Caution.NORMAL);
    }

    static List<Finding> on(TestRuns runs, Cluster cluster) {
        return on(runs.history(cluster.accounting()), runs.submission(), cluster, Caution.NORMAL);
    }

    static List<Finding> on(UserHistory history, Submission submission, Cluster cluster, Caution caution) {
        HistoryRuleInputs past = HistoryRuleInputs.of(
                JobOnCluster.of(submission, cluster, new RuleSettings(caution, Thresholds.DEFAULT)), history);
        return HistoryRules.applicableTo(past).stream()
                .flatMap(rule -> rule.check(past).stream())
                .map(past::withSource)
                .toList();
    }

    /** The one finding, which must be of this rule. */
    static Finding only(String rule, List<Finding> findings) {
        assertThat(findings).extracting(Finding::rule).containsExactly(rule);
        return findings.get(0);
    }

    static String options(Finding finding) {
        return Examples.suggested(List.of(finding));
    }

    static Memory memory(Finding finding) {
        return ((Change.OfMemory) finding.suggest().get(0)).memory().amount();
    }

    static Duration time(Finding finding) {
        return ((Change.OfTime) finding.suggest().get(0)).limit();
    }

    private static NodeGroup nodes(String memory) {
        return new NodeGroup(
                10,
                64,
                1,
                TestRuns.size(memory),
                List.of(new NodeGroup.Gpus("", 4)),
                Set.of(),
                Set.of("main"),
                NodeGroup.Supply.UNSTATED);
    }
}
