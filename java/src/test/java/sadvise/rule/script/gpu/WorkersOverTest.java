package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class WorkersOverTest {
    private final Scripts scripts = new Scripts(new WorkersOver());

    @Test
    void asksForCpusWhereThereIsOne() {
        assertThat(scripts.suggestion("#SBATCH --gres=gpu:1¶python t.py --num_workers 8"))
                .isEqualTo("--cpus-per-task=8");
    }

    @Test
    void otherwiseMakesTheNumberFollowThem() {
        scripts.assertRepairs(
                "#SBATCH -c2¶python t.py data.num_workers=16",
                "#SBATCH -c2¶python t.py data.num_workers=$SLURM_CPUS_PER_TASK");
        scripts.assertLeavesToUser("#SBATCH -c4¶torchrun --nproc_per_node=4 t.py --workers 8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-c6¶python t.py --num_workers 8",
                "-c1¶python t.py --num_workers 2",
                "-p shared --gres=gpu:1¶python t.py --num_workers 8",
                "--gpus=1 --cpus-per-gpu=8¶python t.py --num_workers 8",
                "-c8¶python client.py --num_workers 32",
                "-c1¶python download.py --workers 16",
                "-c1¶python t.py --workers 64 --slurm_partition long"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH " + lines)).isEmpty();
    }

    @Test
    void countsTheWorkersOfEachOfALaunchersProcesses() {
        assertThat(scripts.suggestion("#SBATCH --gres=gpu:4¶torchrun --nproc_per_node=4 t.py --num_workers 4"))
                .isEqualTo("--cpus-per-task=16");
    }
}
