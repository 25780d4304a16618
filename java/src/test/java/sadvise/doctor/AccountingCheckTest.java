package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.AccountingConfig.PageCache;
import sadvise.doctor.CheckResult.Grade;

/** What needs cgroups, and so cannot be provoked on a private Slurm. */
class AccountingCheckTest {
    @Test
    void pageCacheInThePeaksIsNotedWithTheSettingThatLeavesItOut() {
        List<CheckResult> found = AccountingCheck.usageGathering(
                new AccountingConfig(true, true, Duration.ofSeconds(30), PageCache.COUNTED, false));
        assertThat(found).extracting(CheckResult::grade).containsExactly(Grade.OK, Grade.NOTE);
        assertThat(found.get(1).text()).contains("count page cache", "no_file_cache");
    }

    @Test
    void rareSamplesMatterOnlyWithoutTheKernelsCounter() {
        assertThat(AccountingCheck.usageGathering(
                        new AccountingConfig(true, true, Duration.ofMinutes(5), PageCache.COUNTED, true)))
                .noneMatch(CheckResult::needsAction);
        assertThat(AccountingCheck.usageGathering(
                                new AccountingConfig(true, true, Duration.ofMinutes(5), PageCache.COUNTED, false))
                        .get(0)
                        .remedy())
                .contains("JobAcctGatherFrequency");
    }
}
