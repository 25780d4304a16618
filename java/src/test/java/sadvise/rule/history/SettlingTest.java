package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.TestRuns;
import sadvise.job.Caution;
import sadvise.job.Request;
import sadvise.rule.Finding;

/** A steady job takes each piece of advice for 30 rounds. */
class SettlingTest {
    private static final int ROUNDS = 30;

    private record Requests(List<Long> mib, List<Long> minutes, List<Integer> cpus) {}

    /** A need of 0 MiB is a job whose reported peak always equals its limit. */
    private static Requests follow(
            long askedMib,
            long needMib,
            long askedMinutes,
            long needMinutes,
            Caution caution,
            AccountingConfig.PageCache cache) {
        Cluster cluster = Advised.cluster(
                new AccountingConfig(true, true, Duration.ofSeconds(30), cache, false), MemoryPolicy.NONE);
        Requests requests = new Requests(
                new ArrayList<>(List.of(askedMib)),
                new ArrayList<>(List.of(askedMinutes)),
                new ArrayList<>(List.of(16)));
        Random jitter = new Random(askedMib + needMinutes);
        TestRuns runs = new TestRuns().every(Duration.ofDays(5));
        for (int round = 0; round < ROUNDS; round++) {
            long mib = requests.mib().get(round);
            long minutes = requests.minutes().get(round);
            double scale = 0.95 + 0.05 * jitter.nextDouble();
            long peak = needMib == 0 ? mib : (long) (needMib * scale);
            long took = (long) (needMinutes * scale);
            assertThat(peak).isLessThanOrEqualTo(mib);
            assertThat(took).isLessThanOrEqualTo(minutes);
            runs.memory(peak + "M", mib + "M")
                    .time(Long.toString(took), Long.toString(minutes))
                    .cpus(3 * scale, requests.cpus().get(round))
                    .add(1);
            Request request = runs.request().build();
            for (Finding finding :
                    Advised.on(runs.history(cluster.accounting()), runs.submission(), cluster, caution)) {
                request = request.with(finding.suggest());
            }
            requests.mib().add(request.memory().amount().mib());
            requests.minutes().add(request.time().length().toMinutes());
            requests.cpus().add(request.cpusPerTask());
        }
        return requests;
    }

    private static <T extends Comparable<T>> void assertSettles(List<T> values) {
        assertThat(values.stream().distinct()).as("%s", values).hasSizeLessThanOrEqualTo(4);
        assertThat(values)
                .isSortedAccordingTo(
                        values.get(0).compareTo(values.get(ROUNDS)) > 0
                                ? Comparator.<T>reverseOrder()
                                : Comparator.<T>naturalOrder());
    }

    @ParameterizedTest
    @EnumSource(Caution.class)
    void aRequestSettlesWithinThreeChangesAndNeverOscillates(Caution caution) {
        for (long mib : List.of(30L, 400L, 3000L, 11_000L, 45_000L, 102_000L)) {
            for (long minutes : List.of(8L, 45L, 400L, 1300L, 2850L)) {
                Requests requests =
                        follow(102_400, mib, 2880, minutes, caution, AccountingConfig.PageCache.NOT_COUNTED);
                assertSettles(requests.mib());
                assertSettles(requests.minutes());
                assertSettles(requests.cpus());
            }
        }
    }

    @Test
    void itSettlesNearTheNeed() {
        Requests requests = follow(102_400, 3000, 2880, 45, Caution.NORMAL, AccountingConfig.PageCache.NOT_COUNTED);
        assertThat(requests.mib().get(ROUNDS)).isLessThanOrEqualTo(6144);
        assertThat(requests.minutes().get(ROUNDS)).isLessThanOrEqualTo(180);
        assertThat(requests.cpus().get(ROUNDS)).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(AccountingConfig.PageCache.class)
    void aPeakThatAlwaysEqualsTheLimitDoesNotRatchet(AccountingConfig.PageCache cache) {
        assertThat(follow(8192, 0, 120, 80, Caution.NORMAL, cache).mib().stream()
                        .distinct())
                .hasSize(cache == AccountingConfig.PageCache.NOT_COUNTED ? 2 : 1);
    }

    @Test
    void adviceThatIsFollowedEndsTheAdvice() {
        TestRuns runs =
                new TestRuns().memory("400M", "60G").time("10:00", "2-0").add(8);
        Request request = runs.request().build();
        List<Finding> findings = Advised.on(runs);
        for (Finding finding : findings) {
            request = request.with(finding.suggest());
        }
        assertThat(findings).hasSize(2);
        assertThat(Advised.on(runs, request.toBuilder())).isEmpty();
    }
}
