package sadvise.rule.script.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class ThreadsMaySpanTest {
    private final Scripts scripts = new Scripts(new ThreadsMaySpan());

    @Test
    void holdsTheTasksToOneNode() {
        assertThat(scripts.suggestion("#SBATCH -n 8¶bwa mem -t 8 ref.fa")).isEqualTo("--nodes=1");
    }

    @Test
    void keepsTasksThatTheScriptCounts() {
        assertThat(scripts.suggestion("#SBATCH -n 8¶export OMP_NUM_THREADS=$SLURM_NTASKS¶./solve"))
                .isEqualTo("--nodes=1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-n 8 -N 1¶bwa mem -t 8",
                "-n 8 --ntasks-per-node=8¶bwa mem -t 8",
                "-n 8¶srun bwa mem -t 8",
                "-n 8¶fit -t 8",
                "-n 8¶bwa mem -t 1",
                "-n 8 --exclusive¶bwa mem -t 8"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH " + lines)).isEmpty();
    }
}
