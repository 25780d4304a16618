package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** Slurm's count of what a job asked for leaves out CPUs and GPUs that it gets, and the audit must not. */
class UnenforcedGpuJobsTest {
    private static final String LIMITS = """
            [[limit]]
            name = "share"
            max_cpus_per_gpu = 8
            action = "justify"
            [[limit]]
            name = "largest"
            max_gpus = 4
            action = "refuse"
            """;

    @Test
    void jobsAreJudgedOnWhatTheyGetWhetherTheyWaitOrHaveRun() {
        try (PrivateSlurm slurm = PrivateSlurm.start(Map.of(
                        "extra.conf", "GresTypes=gpu\nAccountingStorageTRES=gres/gpu\nPartitionName=gpu Nodes=n[1-2]",
                        "node.conf", "Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=126000 Gres=gpu:a100:4",
                        "gres.conf", "Name=gpu Type=a100 File=/dev/null,/dev/zero,/dev/full,/dev/random"));
                Site site = new Site(slurm);
                Login unhooked = slurm.login().as("games")) {
            site.configure(LIMITS);
            site.start();
            Login user = site.login("games");
            user.submitUntil("sbatch --test-only -p gpu -G1 -c16 --wrap=true", "not submitted");
            user.run("SADVISE_REASON='many loaders' sbatch --hold -p gpu -G1 -c16 -J train --wrap=true")
                    .ok();
            long second = Instant.now().getEpochSecond();
            Shell.await("the limits are a second old", () -> Instant.now().getEpochSecond() > second);
            unhooked.run("""
                    both() {
                        sbatch --hold -p gpu -J "held-$1" "${@:2}" --wrap=true
                        salloc --no-shell -p gpu -J "ran-$1" "${@:2}" && scancel -n "ran-$1"
                    }
                    both per-gpu -G1 --cpus-per-gpu=32
                    both one-thread -G1 -c8 --hint=nomultithread
                    both two-nodes --gres=gpu:4 -n64
                    both fits --gres=gpu:2 -c15
                    both reason -G1 -c16 --comment='reason=data loaders'
                    sbatch --hold -p gpu -G1 -c16 -J train --export=NONE -o /dev/null <<<'#!/bin/sh'
                    id=$(sbatch --parsable --hold -p gpu --gres=gpu:4 -J moved -o /dev/null --wrap=true)
                    scontrol update job=$id ReqNodeList=n[1-2] && scontrol release $id
                    until sacct -nXj $id -o state | grep -q COMPLETED; do sleep 0.2; done
                    sbatch --hold -p gpu -G8 -J last --wrap=true
                    """).ok();
            String list = "sadvise audit --check --format csv | awk -F, 'NR > 1 && $(NF - 2) { print $3, $4, $5 }'";
            List<String> expected = new ArrayList<>(List.of(
                    "unenforced share held-per-gpu",
                    "unenforced share ran-per-gpu",
                    "unenforced share held-one-thread",
                    "unenforced share ran-one-thread",
                    "unenforced largest held-two-nodes",
                    "unenforced largest ran-two-nodes",
                    "overridden share held-reason",
                    "overridden share ran-reason",
                    "overridden share train",
                    "unenforced largest last"));
            // Slurm 22.05 gives it both of the nodes that the update names, and 26.05 one.
            if (unhooked.run("squeue -h -t all -n moved -o %N").ok().equals("n[1-2]")) {
                expected.add("unenforced largest moved");
            }
            // Accounting may report the jobs that ran some seconds after the controller shows the last one.
            expected.forEach(
                    entry -> Shell.awaitText(entry, () -> site.asService(list).ok()));
            assertThat(site.asService(list).ok().lines().distinct()).containsExactlyInAnyOrderElementsOf(expected);
        }
    }
}
