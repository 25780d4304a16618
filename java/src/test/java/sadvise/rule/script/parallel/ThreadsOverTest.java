package sadvise.rule.script.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Partition;
import sadvise.rule.Finding;
import sadvise.rule.script.ScriptSettings;
import sadvise.rule.script.Scripts;

class ThreadsOverTest {
    private final Scripts scripts = new Scripts(new ThreadsOver());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export OMP_NUM_THREADS=%s¶./solve",
                "OMP_NUM_THREADS=%s ./solve",
                "gmx mdrun -ntomp %s",
                "ls | parallel -j%s gzip",
                "STAR \\¶ --runThreadN %s",
                "samtools sort -@%s",
                "make -j %s",
                "fastqc -t \"%s\"",
                "snakemake --cores=%s",
                "featureCounts -T %s",
                "blastn -num_threads %s",
                "time bowtie2 -p %s",
                "conda run -n rna hisat2 -p %s",
                "apptainer exec -B /a --nv i.sif minimap2 -t %s",
                "srun -u julia -t %s",
                "namd2 +p%s",
                "T=%s¶$BIN/bwa mem -t $T"
            })
    void replacesTheNumberWhereItIsWritten(String body) {
        scripts.assertRepairs(
                "#SBATCH -c 4¶" + body.replace("%s", "16"),
                "#SBATCH -c 4¶" + body.replace("%s", "$SLURM_CPUS_PER_TASK"));
    }

    @Test
    void namesTheProgramAndTheLine() {
        Finding finding = scripts.finding("#SBATCH -c 4¶N=4¶bwa mem -t $((N * 2))");
        assertThat(finding.message()).startsWith("bwa -t starts 8 threads on 4 CPUs");
        assertThat(finding.line()).isEqualTo(4);
    }

    @Test
    void usesOnlyVariablesThatSlurmWillSet() {
        scripts.assertRepairs("#SBATCH -N1 -n4¶bwa mem -t 8", "#SBATCH -N1 -n4¶bwa mem -t $SLURM_CPUS_ON_NODE");
        scripts.assertRepairs("#SBATCH -n 4¶mpirun -np 8 ./solve", "#SBATCH -n 4¶mpirun -np $SLURM_NTASKS ./solve");
        assertThat(scripts.suggestion("#SBATCH --mem=4G¶bwa mem -t 8")).isEqualTo("--cpus-per-task=8");
    }

    @Test
    void weighsEachRanksThreadsAgainstItsTask() {
        assertThat(scripts.finding("#SBATCH -N1 -n8 -c2¶export OMP_NUM_THREADS=4¶srun ./solve")
                        .message())
                .contains("each task's 2 CPUs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-c 4¶bwa mem -t 4",
                "-c 4¶fit -t 16 -p 16",
                "-c 4¶bwa mem -t $N",
                "-c 4 --exclusive¶bwa mem -t 16",
                "-N 1¶bwa mem -t 16",
                "-c 1¶snakemake --cores 99 --profile slurm",
                "-c 1¶parallel -j 16 srun -n1 a",
                "-n 4¶mpirun --oversubscribe -np 8 a",
                "-c 4¶echo bwa -t 16",
                "-w n[1-8]¶srun -n 8 a"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH " + lines)).isEmpty();
    }

    @Test
    void knowsWhatANodeAloneComesToOnAKnownCluster() {
        assertThat(scripts.on(Partition.named("shared", true)).findings("#SBATCH -N 1¶bwa mem -t 16"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-n 4¶export OMP_NUM_THREADS=4¶srun ./solve",
                "-N1 -n4 --mem=8G¶export OMP_NUM_THREADS=4¶mpirun -np 4 ./solve",
                "-N1 -n4 -c1¶export OMP_NUM_THREADS=4¶srun --mpi=pmix -n $SLURM_NTASKS ./solve"
            })
    void seesThreadsOnOneCpuForEachTask(String lines) {
        assertThat(scripts.finding("#SBATCH " + lines).message()).contains("4 threads on each task's 1 CPU");
    }

    @Test
    void leavesRanksWithThreadsWhereNodesMayBeGivenWhole() {
        assertThat(scripts.findings("#SBATCH -N2 --ntasks-per-node=4¶export OMP_NUM_THREADS=16¶srun a"))
                .isEmpty();
        assertThat(scripts.findings("#SBATCH -C knl¶export OMP_NUM_THREADS=68¶srun a"))
                .isEmpty();
    }

    @Test
    void asksForTasksWhereOneWasAskedForManyRanks() {
        assertThat(scripts.suggestion("#SBATCH -N1 --ntasks=1¶mpirun -np 32 a")).isEqualTo("--ntasks=32");
        assertThat(scripts.suggestion("#SBATCH -n1 -c32¶module load OpenMPI/4¶mpirun -np 32 a"))
                .isEqualTo("--ntasks=32 --cpus-per-task=1");
        assertThat(scripts.findings("#SBATCH -n1 -c32¶module load impi¶mpirun -np 32 a"))
                .isEmpty();
    }

    @Test
    void takesASitesPrograms() {
        assertThat(scripts.with(ScriptSettings.of(Map.of("fit", List.of("-t")), List.of(), List.of(), ""))
                        .findings("#SBATCH -c 4¶fit -t 16"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bwa mem -t 4¶exit 0¶bwa mem -t 32",
                "if [ -z $SLURM_JOB_ID ]; then make -j 32; else make -j 4; fi",
                "if x; then export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK; else export OMP_NUM_THREADS=8; fi¶./solve",
                "export OMP_NUM_THREADS=32¶module load fit¶export OMP_NUM_THREADS=4¶./solve",
                "export OMP_NUM_THREADS=32¶unset OMP_NUM_THREADS¶./solve",
                "T=32¶source ./settings.sh¶hisat2 -p $T",
                "parallel -j 16 wget -q :::: urls",
                "xargs -P 16 -n1 curl -O < urls"
            })
    void ignoresCountsThatMayNeverTakeCpus(String body) {
        assertThat(scripts.findings("#SBATCH -c 4¶" + body)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd data || exit 1¶bwa mem -t 32",
                "if x; then make -j 32; else make -j 16; fi",
                "export OMP_NUM_THREADS=32¶./solve¶export OMP_NUM_THREADS=4¶./solve",
                "T=32¶source venv/bin/activate¶hisat2 -p $T",
                "parallel -j 16 gzip ::: a b",
                "cellranger count --jobmode=local --localcores=32",
                "cellranger count --jobmode local --localcores=32"
            })
    void stillSeesCountsThatDo(String body) {
        assertThat(scripts.findings("#SBATCH -c 4¶" + body)).hasSize(1);
    }

    @Test
    void leavesAVariableThatAlsoMeansSomethingElse() {
        scripts.assertLeavesToUser("#SBATCH -c 4¶N=16¶head -n $N samples¶bwa mem -t $N");
        scripts.assertRepairs(
                "#SBATCH -c 4¶THREADS=16¶fit -j $THREADS¶bwa mem -t $THREADS",
                "#SBATCH -c 4¶THREADS=$SLURM_CPUS_PER_TASK¶fit -j $THREADS¶bwa mem -t $THREADS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"simpleFoam -parallel", "./solve --grid=4,2,2", "./solve¶mpirun -np 8 ./solve"})
    void leavesRanksThatTheWorkIsSplitFor(String program) {
        String lines = "#SBATCH -n 4¶mpirun -np 16 " + program;
        scripts.assertLeavesToUser(lines);
        assertThat(scripts.finding(lines).message()).endsWith("ask for as many tasks");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bwa mem -t 16 a & bwa mem -t 16 b & wait",
                "gmx mdrun -ntmpi 4 -ntomp 16",
                "export OMP_NUM_THREADS=16¶mpirun -np 4 ./solve"
            })
    void doesNotGiveAllTheCpusToEachOfSeveral(String body) {
        scripts.assertLeavesToUser("#SBATCH -c 8¶" + body);
    }
}
