package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Accounting;
import sadvise.cluster.Accounting.PageCache;
import sadvise.doctor.Diagnosis.Grade;

/** What needs cgroups, and so cannot be provoked on a private Slurm. */
class AccountingCheckTest {
    @Test
    void pageCacheInThePeaksIsNotedWithTheSettingThatLeavesItOut() {
        List<Diagnosis> found =
                AccountingCheck.gathering(new Accounting(true, true, Duration.ofSeconds(30), PageCache.COUNTED, false));
        assertThat(found).extracting(Diagnosis::grade).containsExactly(Grade.OK, Grade.NOTE);
        assertThat(found.get(1).text()).contains("count page cache", "no_file_cache");
    }

    @Test
    void rareSamplesMatterOnlyWithoutTheKernelsCounter() {
        assertThat(AccountingCheck.gathering(
                        new Accounting(true, true, Duration.ofMinutes(5), PageCache.COUNTED, true)))
                .noneMatch(Diagnosis::needsAction);
        assertThat(AccountingCheck.gathering(
                                new Accounting(true, true, Duration.ofMinutes(5), PageCache.COUNTED, false))
                        .get(0)
                        .cure())
                .contains("JobAcctGatherFrequency");
    }
}
