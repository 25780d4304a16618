package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class LightningTasksTest {
    private final Scripts scripts = new Scripts(new LightningTasks());

    @Test
    void asksForATaskForEachDevice() {
        assertThat(scripts.suggestion("#SBATCH -N1 -c32 --gres=gpu:4¶srun python t.py fit --trainer.devices=4"))
                .isEqualTo("--ntasks-per-node=4 --cpus-per-task=8");
        assertThat(scripts.suggestion("#SBATCH -N1 -n4 --gres=gpu:4¶srun python t.py trainer.devices=4"))
                .isEqualTo("--ntasks-per-node=4");
    }

    @Test
    void addsSrun() {
        String request = "#SBATCH -N1 --ntasks-per-node=4 --gres=gpu:4¶";
        scripts.assertRepairs(
                request + "python t.py --accelerator gpu --devices 4",
                request + "srun python t.py --accelerator gpu --devices 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-N1¶python t.py --trainer.devices=4",
                "-N1 -n1 -J bash¶python t.py --trainer.devices=4",
                "-N1 -n1¶unset SLURM_NTASKS¶python t.py --trainer.devices=4",
                "-N1 -n1¶python t.py --devices 4",
                "-N1 -n1¶python t.py --trainer.devices=-1",
                "-N1 -n1¶torchrun --nproc_per_node=4 t.py trainer.devices=4",
                "-N2 --ntasks-per-node=4¶srun python t.py trainer.devices=4 trainer.num_nodes=$SLURM_NNODES"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH --gres=gpu:4 " + lines)).isEmpty();
    }
}
