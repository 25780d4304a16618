package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class GpuMissingTest {
    private final Scripts scripts = new Scripts(new GpuMissing());

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "python t.py --device cuda | 1",
                "for s in 1 2; do srun python t.py --cuda --seed $s; done | 1",
                "python t.py trainer.accelerator=gpu trainer.devices=2 | 2",
                "deepspeed --num_gpus=4 t.py | 4",
                "gmx mdrun -nb gpu | 1",
                "pmemd.cuda -O | 1"
            })
    void asksForTheGpus(String body, int gpus) {
        assertThat(scripts.suggestion("#SBATCH -p gpu¶" + body)).isEqualTo("--gres=gpu:" + gpus);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--gpus=1¶python t.py --device cuda",
                "--exclusive¶python t.py --device cuda",
                "-C gpu --mem=8G¶python t.py --device cuda",
                "-p rtx -N1¶python t.py --device cuda",
                "--mem=8G¶python t.py --use_cuda False --num_gpus 0 --gpu -1",
                "--mem=8G¶python setup.py install --cuda",
                "--mem=8G¶python t.py -m hydra/launcher=submitit_slurm device=cuda",
                "--mem=8G¶if nvidia-smi; then O=--cuda; fi¶python t.py $O",
                "--mem=8G¶if nvidia-smi; then python t.py --cuda; else python t.py; fi"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH " + lines)).isEmpty();
    }

    @Test
    void quotesNothingOfTheUsersOwn() {
        assertThat(scripts.finding("#SBATCH --mem=8G¶python t.py secret.device=cuda:0")
                        .message())
                .isEqualTo("device cuda:0 needs a GPU, but the job asks for none");
    }
}
