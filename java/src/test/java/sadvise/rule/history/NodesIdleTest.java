package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.job.Caution;
import sadvise.job.Submission;

class NodesIdleTest {
    private final TestRuns onOne = new TestRuns().nodes(1, 4).cpus(15, 64).add(3);

    @Test
    void suggestsOneNodeWhenTheWorkRanOnOne() {
        assertThat(Advised.options(Advised.only("nodes-idle", Advised.on(onOne))))
                .isEqualTo("--nodes=1 --ntasks=16");
    }

    @Test
    void suggestsALauncherWhenOneCoreOfEachWasBusy() {
        assertThat(Advised.only(
                                "nodes-idle",
                                Advised.on(
                                        new TestRuns().nodes(4, 4).cpus(3.9, 64).add(3)))
                        .message())
                .contains("one core of each", "srun");
    }

    @Test
    void isSilentWhenAccountingCannotSeeTheLauncher() {
        Submission plain = onOne.submission();
        Submission ssh = new Submission(
                plain.user(),
                plain.at(),
                plain.request(),
                plain.signature(),
                "",
                "#!/bin/sh\nfor n in $nodes; do ssh $n work & done\n",
                "",
                null);
        assertThat(Advised.on(onOne.history(), ssh, Advised.CLUSTER, Caution.NORMAL))
                .isEmpty();
    }

    @Test
    void isSilentWhenAllNodesWorked() {
        assertThat(Advised.on(new TestRuns().nodes(4, 4).cpus(60, 64).add(3))).isEmpty();
    }
}
