package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class LauncherRepeatedTest {
    private final Scripts scripts = new Scripts(new LauncherRepeated());

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-N2 --ntasks-per-node=4 -c8 --gres=gpu:4¶srun torchrun --nproc_per_node=4 t.py | --ntasks-per-node=1 --cpus-per-task=32",
                "-N2 -n8 --gpus-per-node=4¶srun -u deepspeed t.py | --ntasks=2 --cpus-per-task=4",
                "-N1 -n4 --gpus-per-task=1¶srun torchrun --nproc-per-node 4 t.py | --ntasks=1 --cpus-per-task=4 --gpus-per-task=4",
                "-N2 --ntasks-per-node=4 --cpus-per-gpu=2 --gres=gpu:4¶srun accelerate launch --num_processes 8 t.py | --ntasks-per-node=1"
            })
    void asksForOneTaskWithTheSameCpusAndGpus(String lines, String options) {
        assertThat(scripts.suggestion("#SBATCH " + lines)).isEqualTo(options);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "torchrun --nproc_per_node=4 t.py",
                "srun --ntasks-per-node=1 torchrun --nproc_per_node=4 t.py",
                "srun -n2 torchrun --nproc_per_node=4 t.py",
                "srun -n $N torchrun --nproc_per_node=4 t.py",
                "srun torchrun --nnodes=8 --nproc_per_node=1 t.py",
                "srun torchrun t.py --nproc_per_node=4",
                "export SLURM_NTASKS=2¶srun torchrun --nproc_per_node=4 t.py",
                "srun python t.py"
            })
    void staysSilent(String body) {
        assertThat(scripts.findings("#SBATCH -N2 --ntasks-per-node=4 --gres=gpu:4¶" + body))
                .isEmpty();
    }

    @Test
    void saysToShareTheLargerTaskAmongTheProcesses() {
        String job = "#SBATCH --ntasks-per-node=4 -c8 --gres=gpu:4¶srun torchrun --nproc_per_node=4 t.py --workers ";
        assertThat(scripts.finding(job + "$SLURM_CPUS_PER_TASK").message()).contains("$((SLURM_CPUS_PER_TASK / 4))");
        assertThat(scripts.finding(job + "8").message()).doesNotContain("SLURM_CPUS_PER_TASK");
    }
}
