package sadvise.scheduler.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.lsf.LsfMemory;

class PbsScriptTest {
    static ForeignScript read(String text) {
        return new ForeignScript(text, Scheduler.PBS, LsfMemory.USUAL, "/home/u");
    }

    /** The options of the conversion, but for its files. */
    static String options(ForeignScript script) {
        return script.converted()
                .text()
                .lines()
                .filter(line -> line.startsWith("#SBATCH") && !line.contains("%x."))
                .map(line -> line.substring("#SBATCH ".length()))
                .collect(Collectors.joining(" "));
    }

    static List<String> remarks(ForeignScript script, ConversionRemark.Kind kind) {
        return script.remarks().stream()
                .filter(remark -> remark.kind() == kind)
                .map(ConversionRemark::text)
                .toList();
    }

    @Test
    void saysThatSlurmDoesNotSetAThreadCountThatTheScriptReads() {
        String head = "#!/bin/bash\n#PBS -l select=1:ncpus=4\n";
        assertThat(remarks(read(head + "fit -t $OMP_NUM_THREADS\n"), ConversionRemark.Kind.DIFFERS))
                .anyMatch(text -> text.contains("OMP_NUM_THREADS"));
        assertThat(read(head + "export OMP_NUM_THREADS=4\nfit -t $OMP_NUM_THREADS\n")
                        .remarks())
                .noneMatch(remark -> remark.text().contains("OMP_NUM_THREADS"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l select=1:ncpus=2:mem=10gb                    | --nodes=1 --ntasks=1 --cpus-per-task=2 --mem=10G
            -l select=2:ncpus=8:mpiprocs=4:mem=4GB:ngpus=1  | --nodes=2 --ntasks=8 --ntasks-per-node=4 --cpus-per-task=2 --mem=4G --gres=gpu:1
            -l select=1:ncpus=10:mpiprocs=4                 | --nodes=1 --ntasks=4 --cpus-per-task=2 --mincpus=10
            -l select=16:ncpus=1:mem=2gb                    | --ntasks=16 --mem-per-cpu=2G
            -l select=4:ncpus=2:mem=1gb,place=pack:excl     | --exclusive --nodes=1 --ntasks=4 --cpus-per-task=2 --mem=4G
            -l select=1:ncpus=2:mem=8gb+2:ncpus=4:mem=1gb   | --nodes=3 --ntasks=3 --ntasks-per-node=1 --cpus-per-task=4 --mem=8G
            -lnodes=2:ppn=4:gpus=1,mem=16gb                 | --nodes=2 --ntasks=8 --ntasks-per-node=4 --gres=gpu:1 --mem=8G
            -l nodes=n01:ppn=2+n02:ppn=2                    | --nodes=2 --ntasks=4 --ntasks-per-node=2 --nodelist=n01,n02
            -l procs=12,pmem=1500mb                         | --ntasks=12 --mem-per-cpu=1500M
            -l ncpus=4 -l vmem=1.5g -l ngpus=2              | --nodes=1 --ntasks=1 --cpus-per-task=4 --gres=gpu:2 --mem=1536M
            -l mem=128mw                                    | --mem=1G
            -l mppwidth=48,mppnppn=24                       | --ntasks=48 --ntasks-per-node=24
            -l walltime=48:00                               | --time=0:48:00
            -l walltime=7200                                | --time=2:00:00
            -l walltime=1:02:00:00                          | --time=1-02:00:00
            -l walltime=1:00:00 -l walltime=100:00:00       | --time=4-04:00:00
            -J 1-99:2 -W max_run_subjobs=5                  | --array=1-99:2%5
            -t 1,5-7%2                                      | --array=1,5-7%2
            -N 'two words' -q long -P lab -m abe -r n       | --job-name="two words" --partition=long --mail-type=BEGIN,END,FAIL --no-requeue --account=lab
            -V -v A=1,B                                     | --export=ALL,A=1,B
            -W depend=afterok:12.head:13[].head,afterany:14 | --dependency=afterok:12:13,afterany:14
            -a 203001021530 -h                              | --begin=2030-01-02T15:30 --hold
            -j oe -o head:/logs/$PBS_JOBID.log              | --output=/logs/%j.log
            -J 1-3 -o ~/a.log -e e^array_index^.log         | --array=1-3 --output=/home/u/a.log-%a --error=e%a.log
            """)
    void aDirectiveMeansWhatItMeansToQsub(String directive, String expected) {
        assertThat(options(read("#!/bin/bash\n#PBS " + directive + "\n./work\n")))
                .isEqualTo(expected);
    }

    @Test
    void aChunksCpusAreRanksWhenALauncherUsesThem() {
        assertThat(options(read("#!/bin/bash\n#PBS -l select=1:ncpus=8\nmpirun -np 8 ./work\n")))
                .isEqualTo("--nodes=1 --ntasks=8");
    }

    @Test
    void whatHasNoEquivalentIsListedAndCommented() {
        ForeignScript script = read(
                "#!/bin/bash\n#PBS -l nodes=1:ppn=2:haswell,jobfs=9GB -k oe\ncd x\necho $PBS_MOMPORT\npbsdsh ./work\n");
        assertThat(remarks(script, ConversionRemark.Kind.NO_EQUIVALENT))
                .map(text -> text.substring(0, text.indexOf(':')))
                .containsExactlyInAnyOrder("haswell", "jobfs=9GB", "-k oe", "$PBS_MOMPORT", "pbsdsh");
        assertThat(script.converted().text()).contains("# not converted: jobfs=9GB", "# not converted: pbsdsh");
    }

    @Test
    void aDirectiveAfterTheFirstCommandIsNeitherReadNorLeftForSbatch() {
        ForeignScript script = read("#!/bin/bash\n#PBS -l mem=1gb\nset -e\n#PBS -l mem=9gb\n");
        assertThat(options(script)).isEqualTo("--mem=1G");
        assertThat(script.converted().text()).endsWith("set -e\n##PBS -l mem=9gb\n");
        assertThat(ForeignFindings.of(script, "#!/bin/bash\n"))
                .anyMatch(finding -> finding.rule().equals("directive-ignored") && Objects.equals(finding.line(), 4));
    }

    @Test
    void anotherJobsDirectivesStayAsTheyAreAndSbatchIsToldToIgnoreThem() {
        String child = "qsub <<'END'\n#PBS -l mem=9gb\ncd $PBS_O_WORKDIR\nEND\n";
        ForeignScript script = read("#!/bin/bash\n#PBS -l mem=1gb\ncd $PBS_O_WORKDIR\n" + child);
        assertThat(options(script)).isEqualTo("--mem=1G --ignore-pbs");
        assertThat(script.converted().text()).endsWith("cd $SLURM_SUBMIT_DIR\n" + child);
    }

    @Test
    void aVariableThatTheScriptSetsKeepsItsNameAndStartsWithSlurmsValue() {
        assertThat(
                        read("#!/bin/bash\n#PBS -J 1-2\nPBS_JOBID=${PBS_JOBID%%.*}\necho \"PBS_ARRAY_INDEX=$((PBS_ARRAY_INDEX + 1))\" $MY_PBS_JOBID\n")
                                .converted()
                                .text())
                .endsWith(
                        "export PBS_JOBID=\"${SLURM_JOB_ID:-}\"\nPBS_JOBID=${PBS_JOBID%%.*}\necho \"SLURM_ARRAY_TASK_ID=$((SLURM_ARRAY_TASK_ID + 1))\" $MY_PBS_JOBID\n");
    }

    @Test
    void aScriptSavedOnWindowsBecomesOneThatSbatchTakes() {
        String text = read("\ufeff#PBS -S /bin/zsh\r\n#PBS -l walltime=1:00:00,\\\r\nmem=2gb # enough\r\n./work\r\n")
                .converted()
                .text();
        assertThat(text)
                .startsWith("#!/bin/zsh\n# enough\n#SBATCH --time=1:00:00\n#SBATCH --mem=2G\n")
                .endsWith("\n./work\n")
                .doesNotContain("\r");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -l walltime=$HOURS        | walltime=$HOURS: qsub expands no variable in a directive
            -l nodes=NODES:ppn=4      | nodes=NODES:ppn=4: expected a form such as nodes=2:ppn=8
            -l select=999999:ncpus=99 | select=999999:ncpus=99: expected a form such as select=2:ncpus=8:mem=16gb
            -J 9-1                    | -J 9-1: expected a range of indices up to 4,000,000
            -l mem=lots               | mem=lots: expected a size such as 4gb
            """)
    void aValueThatCannotBeReadIsNamed(String directive, String remark) {
        ForeignScript script = read("#!/bin/bash\n#PBS " + directive + "\n");
        assertThat(remarks(script, ConversionRemark.Kind.UNREADABLE)).containsExactly(remark);
        assertThat(options(script)).isEmpty();
    }

    @Test
    void memoryWithoutAUnitIsBytes() {
        assertThat(remarks(read("#PBS -l pmem=4000\n"), ConversionRemark.Kind.SUSPECT_UNIT))
                .singleElement()
                .asString()
                .contains("4000 bytes");
    }

    @Test
    void oneSelectCarriesEveryChangeAndTheSitesOwnResources() {
        Change memory = new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(14)));
        Change cpus = new Change.OfCount(Change.Count.CPUS_PER_TASK, 6);
        assertThat(read("#PBS -l select=1:ncpus=16:mem=128gb:arch=x86\n")
                        .directivesFor(List.of(memory), List.of(memory, cpus)))
                .containsExactly("#PBS -l select=1:ncpus=6:mem=14gb:arch=x86");
    }

    @Test
    void torquesMemoryIsSuggestedForTheWholeJob() {
        List<Change> changes = List.of(
                new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(60))), new Change.OfTime(Duration.ofHours(30)));
        assertThat(read("#PBS -l nodes=2:ppn=8,mem=128gb\n").directivesFor(changes, changes))
                .containsExactly("#PBS -l mem=120gb", "#PBS -l walltime=30:00:00");
    }
}
