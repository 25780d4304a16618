package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.lab.Examples;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;

class FindingReconcilerTest {
    private static final EffectiveRequest DEMAND =
            Examples.jobOnCluster(Examples.shippedCluster(), "--mem=128G").effective();

    private static Finding memory(String rule, double cost, int gib) {
        return Finding.of(
                rule,
                Severity.WARNING,
                FindingTopic.MEMORY,
                rule,
                cost,
                new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(gib))));
    }

    private static Finding fromHistory(Finding finding) {
        return finding.basedOn(new Finding.Basis(5, 0, 0, List::of));
    }

    @Test
    void historysValueAlsoAnswersTheTier() {
        List<Finding> findings = FindingReconciler.reconcile(
                List.of(memory("mem-tier", 0.5, 120), fromHistory(memory("mem-over", 0.9, 14))), DEMAND);
        assertThat(findings).extracting(Finding::rule).containsExactly("mem-over", "mem-tier");
        assertThat(Examples.suggested(findings)).isEqualTo("--mem=14G");
    }

    @Test
    void aRaiseSilencesACut() {
        List<Finding> findings = FindingReconciler.reconcile(
                List.of(memory("mem-tier", 0.5, 120), fromHistory(memory("mem-oom", 1, 240))), DEMAND);
        assertThat(findings).extracting(Finding::rule).containsExactly("mem-oom");
    }

    @Test
    void theLowestOfTwoCeilingsSatisfiesBoth() {
        assertThat(Examples.suggested(FindingReconciler.reconcile(
                        List.of(memory("mem-tier", 0.5, 120), memory("mem-adds-cpus", 0.4, 64)), DEMAND)))
                .isEqualTo("--mem=64G");
    }
}
