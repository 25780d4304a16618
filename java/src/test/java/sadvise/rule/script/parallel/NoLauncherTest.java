package sadvise.rule.script.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.ScriptSettings;
import sadvise.rule.script.Scripts;

class NoLauncherTest {
    private final Scripts scripts = new Scripts(new NoLauncher());

    @Test
    void suggestsTheOneNodeThatWorks() {
        assertThat(scripts.finding("#SBATCH -N 4¶module load openmpi¶# srun ./solve¶echo srun $SLURM_NODELIST¶./solve")
                        .line())
                .isEqualTo(6);
        assertThat(scripts.suggestion("#SBATCH -N 4¶python fit.py")).isEqualTo("--nodes=1");
        assertThat(scripts.suggestion("#SBATCH -N 4 -n 64 --gpus=a100:8¶./solve"))
                .isEqualTo("--nodes=1 --ntasks=16 --gpus=a100:2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time srun ./solve",
                "bash steps.sh",
                "./steps.sh",
                "source steps",
                "make run",
                "eval $CMD",
                "sleep infinity",
                "fit --hosts $SLURM_JOB_NODELIST",
                "python fit.py --sim-nodes 3",
                "bash <<EOF¶mpiexec a¶EOF"
            })
    void staysSilentWhenSomethingMayReachTheOthers(String body) {
        assertThat(scripts.findings("#SBATCH -N 4¶" + body)).isEmpty();
    }

    @Test
    void takesASitesLaunchers() {
        assertThat(scripts.findings("#SBATCH -N 4¶fanout ./solve")).hasSize(1);
        assertThat(scripts.with(ScriptSettings.of(Map.of(), List.of("fanout"), List.of(), ""))
                        .findings("#SBATCH -N 4¶fanout ./solve"))
                .isEmpty();
    }

    @Test
    void keepsTheTasksThatThreadsWouldUse() {
        assertThat(scripts.suggestion("#SBATCH -N 4 -n 32¶bwa mem -t 32")).isEqualTo("--nodes=1 --ntasks=32");
        assertThat(scripts.suggestion("#SBATCH -N 4 -n 32 --mem-per-cpu=8G¶bwa mem -t 32"))
                .isEqualTo("--nodes=1 --ntasks=8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"julia fit.jl", "Rscript fit.R", "R CMD BATCH fit.R"})
    void juliaAndRMayStartAWorkerForEachTask(String body) {
        assertThat(scripts.findings("#SBATCH -N 4 -n 64¶" + body)).isEmpty();
        assertThat(scripts.findings("#SBATCH -N 4¶" + body)).hasSize(1);
    }

    @Test
    void speaksOfMpiOnlyWithoutATrainingLauncher() {
        assertThat(scripts.finding("#SBATCH -N 2¶torchrun --standalone --nproc_per_node=4 t.py")
                        .message())
                .contains("start torchrun with srun and tell it of all 2")
                .doesNotContain("MPI");
        assertThat(scripts.finding("#SBATCH -N 2¶./solve").message()).contains("start an MPI program with srun");
    }
}
