package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;

class ScriptFixerTest {
    /** Fixes a script with the script rules, and with a sizing finding for as long as the request does not follow it. */
    private static FixedScript fix(String text, List<String> arguments, List<String> rules, Change... advised) {
        return new ScriptFixer(
                        version -> {
                            ScriptRuleInputs context =
                                    Scripts.context(version, arguments, Cluster.UNKNOWN, ScriptSettings.DEFAULT);
                            List<Finding> findings = new ArrayList<>(ScriptRules.diagnose(context).stream()
                                    .map(ScriptFinding::finding)
                                    .toList());
                            if (Arrays.stream(advised)
                                    .anyMatch(change ->
                                            !context.request().with(change).equals(context.request()))) {
                                findings.add(Finding.of(
                                        "sizing", Severity.WARNING, FindingTopic.REQUEST, "too much", 0.5, advised));
                            }
                            return new ScriptAdvice(context, List.of(findings));
                        },
                        rules)
                .fix(text);
    }

    static FixedScript fix(String text, Change... advised) {
        return fix(text, List.of(), List.of(), advised);
    }

    private static Change memory(int gib) {
        return new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(gib)));
    }

    @Test
    void changesTheValueInForceAndNothingElse() {
        assertThat(fix(
                                "#!/bin/sh\n#SBATCH --mem=1G\n#SBATCH  -t5 --mem '64G'\t# lots\nfit",
                                memory(8),
                                new Change.OfTime(Duration.ofHours(1)))
                        .text())
                .isEqualTo("#!/bin/sh\n#SBATCH --mem=1G\n#SBATCH  -t1:00:00 --mem 8G\t# lots\nfit");
    }

    @Test
    void addsAnOptionThatWasLeftToTheDefault() {
        assertThat(fix("#!/bin/sh\n#SBATCH -t 5\n\nfit\n", memory(8)).text())
                .isEqualTo("#!/bin/sh\n#SBATCH -t 5\n#SBATCH --mem=8G\n\nfit\n");
        assertThat(fix("#!/bin/sh", memory(8)).text()).isEqualTo("#!/bin/sh\n#SBATCH --mem=8G");
    }

    @Test
    void threadCountsFollowTheCpusEvenWhenOnlyThatRuleIsWanted() {
        assertThat(fix(
                                Scripts.script("#SBATCH -c 16¶bwa mem -t 16 | samtools sort -@ 2"),
                                List.of(),
                                List.of("sizing"),
                                new Change.OfCount(Change.Count.CPUS_PER_TASK, 6))
                        .text())
                .isEqualTo(Scripts.script("#SBATCH -c 6¶bwa mem -t $SLURM_CPUS_PER_TASK | samtools sort -@ 2"));
    }

    @Test
    void changesTheTasksOnlyForANamedRuleAndRankCountsFollow() {
        String text = Scripts.script("#SBATCH -n 16¶mpirun -np 16 a");
        Change more = new Change.OfCount(Change.Count.NTASKS, 32);
        assertThat(fix(text, more).text()).isEqualTo(text);
        assertThat(fix(text, List.of(), List.of("sizing"), more).text())
                .isEqualTo(Scripts.script("#SBATCH -n 32¶mpirun -np $SLURM_NTASKS a"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-N 2 --ntasks-per-node=4", "-N 2", "-N 2 -n 8 --gres=gpu:1"})
    void leavesNodesThatDecideTheTasksOrGpus(String options) {
        String text = Scripts.script("#SBATCH " + options + "¶srun a");
        FixedScript fix = fix(text, new Change.OfCount(Change.Count.NODES, 1));
        assertThat(fix.text()).isEqualTo(text);
        assertThat(fix.unfixed())
                .singleElement()
                .satisfies(left -> assertThat(left.reason()).contains("count of tasks or GPUs", "--only sizing"));
    }

    @Test
    void doesNotWriteCpusBesideThoseOfTresPerTask() {
        String text = Scripts.script("#SBATCH --tres-per-task=cpu=8¶fit");
        assertThat(fix(text, new Change.OfCount(Change.Count.CPUS_PER_TASK, 2)).text())
                .isEqualTo(text);
    }

    @Test
    void theHeapFollowsTheMemory() {
        assertThat(fix(Scripts.script("#SBATCH --mem=64G¶java -Xmx50g"), memory(10))
                        .text())
                .isEqualTo(Scripts.script("#SBATCH --mem=10G¶java -Xmx8g"));
    }

    @Test
    void oneRepairUncoversTheNext() {
        FixedScript fix = fix("\ufeff#SBATCH --mem=8\r\nset -e\r\n#SBATCH -c 2\r\nbwa mem -t 8\r\n");
        assertThat(fix.text())
                .isEqualTo(Scripts.script("#SBATCH --mem=8G¶#SBATCH -c 2¶set -e¶bwa mem -t $SLURM_CPUS_PER_TASK"));
        assertThat(fix.unfixed()).isEmpty();
    }

    @Test
    void doesNotEditADirectiveThatWouldLose() {
        String text = Scripts.script("#SBATCH --mem=64G¶fit");
        FixedScript fix = fix(text, List.of("--mem=32G"), List.of(), memory(8));
        assertThat(fix.text()).isEqualTo(text);
        assertThat(fix.unfixed())
                .singleElement()
                .satisfies(left -> assertThat(left.reason()).contains("--mem comes from the command line"));
    }

    @Test
    void doesNotEditWhatAnotherComponentInherits() {
        String text = Scripts.script("#SBATCH --mem=64G¶#SBATCH hetjob¶#SBATCH -n 2¶srun a : b");
        assertThat(fix(text, memory(8)).text()).isEqualTo(text);
    }

    @Test
    void takesHistorysAdviceOnce() {
        FixedScript fix = new ScriptFixer(
                        version -> {
                            ScriptRuleInputs context =
                                    Scripts.context(version, List.of(), Cluster.UNKNOWN, ScriptSettings.DEFAULT);
                            Change half = memory(
                                    (int) context.request().memory().amount().gib() / 2);
                            return new ScriptAdvice(
                                    context,
                                    List.of(List.of(Finding.of(
                                                    "mem-over",
                                                    Severity.WARNING,
                                                    FindingTopic.MEMORY,
                                                    "too much",
                                                    0.5,
                                                    half)
                                            .basedOn(new Finding.Basis(5, 0, 0, List::of)))));
                        },
                        List.of())
                .fix(Scripts.script("#SBATCH --mem=64G"));
        assertThat(fix.text()).isEqualTo(Scripts.script("#SBATCH --mem=32G"));
    }

    @Test
    void keepsTheTasksThatTheWorkIsSplitFor() {
        String text = Scripts.script("#SBATCH -n 16¶mpirun -np 16 simpleFoam -parallel");
        FixedScript fix = fix(text, new Change.OfCount(Change.Count.NTASKS, 8));
        assertThat(fix.text()).isEqualTo(text);
        assertThat(fix.unfixed())
                .singleElement()
                .satisfies(left -> assertThat(left.reason()).contains("split for its number of ranks"));
    }

    @Test
    void leavesOldMacLineEndsThatHideADirectiveWhichSbatchWouldRefuse() {
        ScriptFuzzer.check("#!/bin/sh\r#SBATCH stray\rtrue\r");
    }

    @Test
    void doesNotWriteGresBesideGpusPerNode() {
        String text = Scripts.script("#SBATCH --gpus-per-node=4¶fit");
        Finding idle = Finding.of(
                "gpu-idle",
                Severity.WARNING,
                FindingTopic.GPUS,
                "unused",
                0.9,
                new Change.Other(new SlurmOption("gres", "none")));
        FixedScript fix = new ScriptFixer(
                        version -> new ScriptAdvice(
                                Scripts.context(version, List.of(), Cluster.UNKNOWN, ScriptSettings.DEFAULT),
                                List.of(List.of(idle))),
                        List.of())
                .fix(text);
        assertThat(fix.text()).isEqualTo(text);
        assertThat(fix.unfixed())
                .singleElement()
                .satisfies(left -> assertThat(left.reason()).contains("--gpus-per-node"));
    }

    @Test
    void theHeapFollowsTheMemoryEvenWhenOnlyThatRuleIsWanted() {
        String text = Scripts.script("#SBATCH --mem=64G¶java -Xmx50g");
        assertThat(fix(text, List.of(), List.of("sizing"), memory(10)).text())
                .isEqualTo(Scripts.script("#SBATCH --mem=10G¶java -Xmx8g"));
        String over = Scripts.script("#SBATCH --mem=4G¶java -Xmx50g");
        assertThat(fix(over, List.of(), List.of("sizing")).text()).isEqualTo(over);
    }

    @Test
    void threadsOfALaunchersProcessesDoNotGrowWithTheTask() {
        String body = " --gres=gpu:4¶export OMP_NUM_THREADS=8¶srun torchrun --nproc_per_node=4 t.py";
        assertThat(fix(
                                Scripts.script("#SBATCH --ntasks-per-node=4 -c8" + body),
                                List.of(),
                                List.of("launcher-repeated"))
                        .text())
                .isEqualTo(Scripts.script("#SBATCH --ntasks-per-node=1 -c32" + body));
    }
}
