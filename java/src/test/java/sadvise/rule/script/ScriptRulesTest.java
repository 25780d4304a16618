package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.rule.Finding;

class ScriptRulesTest {
    private static List<Finding> findings(String lines, String... arguments) {
        ScriptRuleInputs context =
                Scripts.context(Scripts.script(lines), List.of(arguments), Cluster.UNKNOWN, ScriptSettings.DEFAULT);
        return ScriptRules.ALL.stream()
                .flatMap(rule -> rule.check(context).stream())
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
            trailing comments ~ #SBATCH --mem=4G  # it's "enough", $USER¶#SBATCH -t 1:00:00# one hour¶fit
            a value as its own word ~ #SBATCH --mem 4G --time 2:00:00¶fit
            GB suffixes ~ #SBATCH --mem=4GB --tmp=10gb¶fit
            directives turned off ~ ##SBATCH --mem=1.5G¶# SBATCH -N 4¶#!SBATCH -p x¶fit¶##SBATCH -t 5¶# SBATCH -c 2
            unitless megabytes ~ #SBATCH --mem=4000¶fit
            small unitless megabytes ~ #SBATCH --mem-per-cpu=100¶fit
            abbreviations ~ #SBATCH --out=x.log --part=gpu --job=a --tasks=1¶fit
            site plugins ~ #SBATCH --container-image=ubuntu --container-mounts /a:/a¶#SBATCH --site-switch on¶fit
            directives in a here-document ~ sbatch <<EOF¶#!/bin/bash¶#SBATCH --mem=$M¶bwa mem -t 64¶EOF
            directives in a string ~ echo "#!/bin/bash¶#SBATCH --mem=4G" > next.sh
            a launcher in a variable ~ #SBATCH -N 4¶RUN="mpirun -np $SLURM_NTASKS"¶$RUN ./solve
            a launcher in an unknown variable ~ #SBATCH -N 4¶$START ./solve
            ibrun ~ #SBATCH -N 4¶ibrun ./solve
            ssh fan-out ~ #SBATCH -N 4¶for h in $(cat hosts); do ssh $h ./solve & done; wait
            ORCA ~ #SBATCH -N 2 -n 16¶/opt/orca/orca in.inp
            deepspeed ~ #SBATCH -N 2¶deepspeed --hostfile hosts train.py
            tasks as cores on one node ~ #SBATCH -N 1 -n 8¶bwa mem -t 8 ref.fa
            one thread under MPI ~ #SBATCH -N 2 -n 64¶export OMP_NUM_THREADS=1¶srun ./solve
            threads times ranks ~ #SBATCH -N 1 -n 32¶export OMP_NUM_THREADS=4¶mpirun -np 8 ./solve
            threads times ranks of one task ~ #SBATCH -c 32¶export OMP_NUM_THREADS=4¶mpirun -np 8 ./solve
            threads times parallel ~ #SBATCH -c 32¶parallel -j 8 bwa mem -t 4 ref.fa ::: *.fq
            CPUs with no visible threading ~ #SBATCH -c 16¶python fit.py
            R that starts its MPI workers ~ #SBATCH -n 16¶Rscript fit.R --threads $SLURM_NTASKS
            R that adds to its ranks ~ #SBATCH -n 16¶mpirun -np 2 Rscript fit.R
            stages sent to other jobs ~ #SBATCH -c 2¶cellranger count --jobmode=slurm --localcores=32
            few threads beside other jobs ~ #SBATCH -c 16¶export OMP_NUM_THREADS=2¶cellranger count --jobmode slurm --localcores=2
            an unclosed quote ~ #SBATCH -N 4¶bwa mem -t 64 "ref.fa
            a heterogeneous job ~ #SBATCH -N 2 -c 1¶#SBATCH hetjob¶#SBATCH -c 8¶bwa mem -t 8
            """)
    void staysSilentOn(String kind, String lines) {
        assertThat(findings(lines)).as(kind).isEmpty();
    }

    @Test
    void staysSilentOnATaskIdWithTheArrayOnTheCommandLine() {
        assertThat(findings("fit $SLURM_ARRAY_TASK_ID", "--array=1-9")).isEmpty();
        assertThat(findings("fit $SLURM_ARRAY_TASK_ID")).isEmpty();
    }

    @Test
    void judgesWrappedCommandsWithoutALine() {
        assertThat(findings("", "-c2", "--wrap", "bwa mem -t 8 ref.fa"))
                .singleElement()
                .satisfies(found -> {
                    assertThat(found.rule()).isEqualTo("threads-over");
                    assertThat(found.line()).isNull();
                    assertThat(found.hasEdit()).isFalse();
                });
    }

    @Test
    void messagesQuoteNoArguments() {
        List<Finding> found = findings(
                "#SBATCH -N 2 -c 2 --mem=4G --export=KEY=hunter2$X¶java -Xmx8g -Dkey=hunter2 --threads 9 hunter2 $PBS_JOBID¶#SBATCH --comment=hunter2");
        assertThat(found).hasSize(6).noneMatch(finding -> finding.message().contains("hunter2"));
    }

    @Test
    void everyRuleHasItsPage() {
        assertThat(ScriptRules.ALL)
                .hasSize(17)
                .allSatisfy(rule -> assertThat(Path.of("docs/rules/" + rule.name() + ".md"))
                        .content()
                        .startsWith("# " + rule.name() + "\n\n"));
    }

    @Test
    void aFindingSaysWhetherFixHasAnEditForIt() {
        assertThat(findings("#SBATCH -c 2¶bwa mem -t 8"))
                .extracting(Finding::hasEdit)
                .containsExactly(true);
        assertThat(findings("#SBATCH --mem=$M¶fit"))
                .extracting(Finding::hasEdit)
                .containsExactly(false);
    }
}
