package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class GpusOverTest {
    private final Scripts scripts = new Scripts(new GpusOver());

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--gres=gpu:a100:2¶torchrun --standalone --nproc_per_node=4 t.py | --gres=gpu:a100:4",
                "-N2 --gpus=4¶srun accelerate launch --num_processes=8 t.py | --gpus=8",
                "--gpus-per-node=1¶deepspeed --num_gpus 2 t.py | --gpus-per-node=2",
                "--gpus=1¶python t.py --trainer.devices 2 | --gpus=2",
                "--gpus=1¶python t.py --tensor-parallel-size 2 | --gpus=2",
                "--gpus=1¶python t.py --device cuda:1 | ''"
            })
    void asksForAsMany(String lines, String options) {
        assertThat(scripts.suggestion("#SBATCH " + lines)).isEqualTo(options);
    }

    @Test
    void leavesTheVisibleDevicesToSlurm() {
        scripts.assertRepairs(
                "#SBATCH --gpus=1¶export CUDA_VISIBLE_DEVICES=3¶python t.py",
                "#SBATCH --gpus=1¶export CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES¶python t.py");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "¶torchrun --nproc_per_node=$SLURM_GPUS_ON_NODE t.py",
                "¶torchrun --nproc_per_node=8 t.py --backend gloo",
                "-N2¶srun accelerate launch --num_processes 4 t.py",
                "-N2¶srun python t.py --num_gpus 4",
                "--exclusive¶torchrun --nproc_per_node=8 t.py",
                "¶if big; then torchrun --nproc_per_node=8 t.py; else torchrun --nproc_per_node=2 t.py; fi",
                "¶CUDA_VISIBLE_DEVICES=0,1,2,3 python t.py"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH --gres=gpu:2 " + lines)).isEmpty();
    }

    @Test
    void offersMoreOnlyWhereANodeMayHaveThem() {
        assertThat(scripts.finding("#SBATCH --gres=gpu:2¶torchrun --nproc_per_node=4 t.py")
                        .message())
                .endsWith("lower the number, or ask for more");
        assertThat(scripts.finding("#SBATCH --gres=gpu:2¶torchrun --nproc_per_node=32 t.py")
                        .message())
                .endsWith("lower the number");
    }
}
