package sadvise.rule.script.directive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class ForeignDirectiveTest {
    private final Scripts scripts = new Scripts(new ForeignDirective());

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            ^#BSUB -W 2:00 ~ write -W 120
            ^#BSUB -R span[hosts=1] ~ refuses this one: -R
            ^#PBS -l nodes=1,pmem=2gb ~ drops PBS's pmem
            ^#PBS -l walltime=1:00:00 ~ only in part
            mpirun -hostfile $PBS_NODEFILE a ~ scontrol show hostnames
            """)
    void saysWhatSbatchMakesOfIt(String line, String message) {
        assertThat(scripts.finding(line.replace("^", "")).message()).contains(message);
    }

    @Test
    void keepsSbatchOffTheLinesOfAPortableScript() {
        scripts.assertRepairs(
                "#SBATCH -t 9:00:00¶#PBS -l walltime=1:00:00",
                "#SBATCH -t 9:00:00¶#SBATCH --ignore-pbs¶#PBS -l walltime=1:00:00");
    }

    @Test
    void renamesVariables() {
        scripts.assertRepairs(
                "cd \"$PBS_O_WORKDIR\"¶fit ${LSB_JOBINDEX}.fq",
                "cd \"$SLURM_SUBMIT_DIR\"¶fit ${SLURM_ARRAY_TASK_ID}.fq");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#SBATCH -t 60¶#PBS -l walltime=1:00:00",
                "##PBS -l pmem=1gb",
                "cd ${PBS_O_WORKDIR:-.}",
                "if [ -n \"$PBS_JOBID\" ]; then cd $PBS_O_WORKDIR; fi",
                "PBS_JOBID=$SLURM_JOB_ID¶fit $PBS_JOBID",
                "echo $PBS_JOBID"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings(lines)).isEmpty();
    }
}
