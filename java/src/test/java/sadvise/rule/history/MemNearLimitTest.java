package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.TestRuns;
import sadvise.rule.Finding;

class MemNearLimitTest {
    private static Cluster where(AccountingConfig.PageCache cache) {
        return Advised.cluster(
                new AccountingConfig(true, true, Duration.ofSeconds(30), cache, false), MemoryPolicy.NONE);
    }

    @Test
    void raisesModestly() {
        Finding finding = Advised.only(
                "mem-near-limit",
                Advised.on(new TestRuns().memory("9900M", "10G").add(3)));
        assertThat(finding.message()).isEqualTo("10G asked; your last 3 runs peaked at 9.7G");
        assertThat(Advised.options(finding)).isEqualTo("--mem=13G");
    }

    @Test
    void warnsOfARequestBelowWhatRunsUsed() {
        assertThat(Advised.options(Advised.only(
                        "mem-near-limit",
                        Advised.on(new TestRuns().memory("8G", "12G").add(3).memory("8G", "4G")))))
                .isEqualTo("--mem=10G");
    }

    @Test
    void pageCacheProvesNothing() {
        assertThat(Advised.on(new TestRuns().memory("9900M", "10G").add(3), where(AccountingConfig.PageCache.COUNTED)))
                .isEmpty();
        assertThat(Advised.on(new TestRuns().memory("20470M", "20G").add(3), where(AccountingConfig.PageCache.UNKNOWN)))
                .isEmpty();
    }

    @Test
    void isSilentAtNinetyPercent() {
        assertThat(Advised.on(new TestRuns().memory("9G", "10G").add(3))).isEmpty();
    }
}
