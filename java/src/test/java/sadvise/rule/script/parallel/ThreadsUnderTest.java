package sadvise.rule.script.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class ThreadsUnderTest {
    private final Scripts scripts = new Scripts(new ThreadsUnder());

    @Test
    void letsTheCountFollowTheRequest() {
        scripts.assertRepairs(
                "#SBATCH -c 16¶bwa mem -t 2 > a.sam¶samtools index a",
                "#SBATCH -c 16¶bwa mem -t $SLURM_CPUS_PER_TASK > a.sam¶samtools index a");
        scripts.assertRepairs(
                "#SBATCH -c 16¶export OMP_NUM_THREADS=2¶./solve",
                "#SBATCH -c 16¶export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK¶./solve");
        scripts.assertRepairs("#SBATCH -n 32¶mpirun -np 4 ./solve", "#SBATCH -n 32¶mpirun -np $SLURM_NTASKS ./solve");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bwa mem -t 12",
                "bwa mem -t 8 | samtools sort -@ 4",
                "bwa mem -t 2 a & bwa mem -t 2 b & wait",
                "bwa mem -t 2¶python fit.py",
                "bwa mem -t 2¶STAR --runThreadN $N",
                "export OMP_NUM_THREADS=2¶python fit.py",
                "export OMP_NUM_THREADS=1¶./solve",
                "gmx mdrun -ntomp 4"
            })
    void staysSilentWhenTheCpusMayBeUsed(String body) {
        assertThat(scripts.findings("#SBATCH -c 16¶" + body)).isEmpty();
    }

    @Test
    void raisesOneStageOfAPipeline() {
        scripts.assertRepairs(
                "#SBATCH -c 32¶bwa mem -t 2 | samtools sort -@ 2",
                "#SBATCH -c 32¶bwa mem -t $SLURM_CPUS_PER_TASK | samtools sort -@ 2");
    }

    @Test
    void leavesRanksThatTheWorkIsSplitFor() {
        scripts.assertLeavesToUser("#SBATCH -n 32¶mpirun -np 4 lmp -partition 2x2");
    }
}
