package sadvise.scheduler.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.scheduler.convert.PbsScriptTest.options;
import static sadvise.scheduler.convert.PbsScriptTest.remarks;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.SlurmOption;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.settings.LsfUnit;

class LsfScriptTest {
    private static final LsfMemory PER_SLOT = new LsfMemory(LsfUnit.MB, true);

    private static ForeignScript read(String directive, LsfMemory site) {
        return new ForeignScript("#!/bin/bash\n#BSUB " + directive + "\n./work\n", Scheduler.LSF, site, "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -n 4 -W 2:00 -R "span[hosts=1]"               ; --time=2:00:00 --ntasks=4 --nodes=1
            -W 90                                         ; --time=1:30:00
            -n 40 -R span[ptile=16]                       ; --ntasks=40 --ntasks-per-node=16 --nodes=3
            -n 2,8 -R "affinity[core(4)]"                 ; --ntasks=2 --cpus-per-task=4
            -nnodes 8                                     ; --nodes=8 --exclusive
            -R "select[mem>4000] rusage[mem=4000]"        ; --mem=4000M
            -R "rusage[mem=2.5GB]" -M 3G                  ; --mem=3G
            -n 4 -R "rusage[mem=2G/task]"                 ; --ntasks=4 --mem-per-cpu=2G
            -gpu "num=2:mode=shared"                      ; --gres=gpu:2
            -gpu -                                        ; --gres=gpu:1
            -n 2 -gpu num=1/task                          ; --gpus-per-task=1 --ntasks=2
            -R "rusage[mem=1024,ngpus_excl_p=2]"          ; --gres=gpu:2 --mem=1G
            -J "fit[1-100:2,200]%10" -oo f.%J.%I          ; --job-name=fit --array=1-100:2,200%10 --output=f.%A.%a
            -o all.log                                    ; --output=all.log --open-mode=append
            -o logs/ -e %J.err                            ; --output=logs/%j.out --error=%j.err
            -q "a b" -P lab -x -B -N -u u@example.org     ; --partition=a,b --account=lab --exclusive --mail-type=BEGIN,END,FAIL --mail-user=u@example.org
            -w "done(1) && ended(2)" -b 2030:1:2:8:05     ; --dependency=afterok:1,afterany:2 --begin=2030-01-02T08:05
            """)
    void aDirectiveMeansWhatItMeansToBsub(String directive, String expected) {
        assertThat(options(read(directive, LsfMemory.USUAL))).isEqualTo(expected);
    }

    @Test
    void theSitesMemorySettingsApplyAndAreStated() {
        ForeignScript script = read("-n 4 -R rusage[mem=8]", new LsfMemory(LsfUnit.GB, true));
        assertThat(options(script)).isEqualTo("--ntasks=4 --mem-per-cpu=8G");
        assertThat(String.join("\n", remarks(script, ConversionRemark.Kind.ASSUMED)))
                .contains("is in GB", "is per slot");
    }

    @Test
    void aLimitThatCoversAllSlotsIsNotMultipliedByThem() {
        assertThat(options(read("-n 4 -R rusage[mem=2048] -M 8192", PER_SLOT)))
                .isEqualTo("--ntasks=4 --mem-per-cpu=2G");
    }

    @Test
    void aFewMegabytesPointToAnotherUnit() {
        assertThat(remarks(read("-M 16", LsfMemory.USUAL), ConversionRemark.Kind.SUSPECT_UNIT))
                .singleElement()
                .asString()
                .contains("only 16M", "--lsf-mem-unit");
    }

    @Test
    void aTypographicDashIsReadAsMeantAndReported() {
        ForeignScript script = read("\u2013n 4", LsfMemory.USUAL);
        assertThat(options(script)).isEqualTo("--ntasks=4");
        assertThat(remarks(script, ConversionRemark.Kind.MISTYPED)).hasSize(1);
    }

    @Test
    void allTasksOfAnArrayShareItsId() {
        assertThat(new ForeignScript(
                                "#!/bin/sh\n#BSUB -J a[1-2]\necho ${LSB_JOBID}_$LSB_JOBINDEX\n",
                                Scheduler.LSF,
                                LsfMemory.USUAL,
                                "")
                        .converted()
                        .text())
                .endsWith("echo ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\n");
    }

    @Test
    void suggestionsKeepTheScriptsUnitAndScope() {
        List<Change> changes = List.of(
                new Change.OfMemory(MemoryRequest.perCpu(Memory.ofGib(2))),
                new Change.OfTime(Duration.ofMinutes(185)),
                new Change.Other(new SlurmOption("array", "1-900%50")));
        assertThat(read("-J a[1-900] -n 4 -R rusage[mem=9000] -M 9000", PER_SLOT)
                        .directivesFor(changes, changes))
                .containsExactly(
                        "#BSUB -R \"rusage[mem=2048]\"", "#BSUB -M 2048", "#BSUB -W 3:05", "#BSUB -J \"a[1-900]%50\"");
    }

    @Test
    void threadsAreKeptOnOneHost() {
        List<Change> changes = List.of(
                new Change.OfCount(Change.Count.NODES, 1),
                new Change.OfCount(Change.Count.NTASKS, 1),
                new Change.OfCount(Change.Count.CPUS_PER_TASK, 8));
        assertThat(read("-n 8", LsfMemory.USUAL).directivesFor(changes, changes))
                .containsExactly("#BSUB -n 8", "#BSUB -R \"span[hosts=1]\"");
    }
}
