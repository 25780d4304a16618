package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class GpusUnderTest {
    private static final String FOUR = "#SBATCH --gres=gpu:4¶";

    private final Scripts scripts = new Scripts(new GpusUnder());

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "export CUDA_VISIBLE_DEVICES=0¶python a.py¶python b.py | 1",
                "python --version¶srun python t.py --device cuda:0 | 1",
                "python t.py --gpus 1 | 1",
                "torchrun t.py | 1",
                "torchrun --nproc_per_node=2 t.py¶python eval.py --gpu_id 0 | 2",
                "pmemd.cuda -O | 1"
            })
    void asksForThoseThatWork(String body, int gpus) {
        assertThat(scripts.suggestion(FOUR + body)).isEqualTo("--gres=gpu:" + gpus);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "python t.py",
                "python t.py --device cuda",
                "python t.py --gpu_ids 0 1 2 3",
                "python t.py --device cuda:0 --critic_device cuda:1",
                "python t.py --device cuda:0 --data_parallel",
                "python a.py --device cuda:0¶python b.py",
                "CUDA_VISIBLE_DEVICES=0 python a.py & CUDA_VISIBLE_DEVICES=1 python b.py & wait",
                "export CUDA_VISIBLE_DEVICES=0¶unset CUDA_VISIBLE_DEVICES¶python a.py",
                "torchrun $ARGS t.py",
                "torchrun --nproc_per_node=gpu t.py",
                "accelerate launch --num_processes 1 t.py",
                "deepspeed t.py"
            })
    void staysSilent(String body) {
        assertThat(scripts.findings(FOUR + body)).isEmpty();
    }

    @Test
    void doesNotCutAJobThatGaveAccelerateTheCountOfOneNode() {
        String job = "#SBATCH -N2 --gres=gpu:4¶srun accelerate launch --num_machines 2 --num_processes 4 t.py";
        assertThat(scripts.finding(job).message()).contains("write --num_processes=8");
        assertThat(scripts.suggestion(job)).isEmpty();
    }
}
