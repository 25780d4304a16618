package sadvise.script.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.CommandSignature;
import sadvise.script.submit.CommandSignatures;

class WorkflowStepTest {
    private static final String UUID = "6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64";

    private static WorkflowStep step(String name, String arguments) {
        return WorkflowStep.of(name, CommandSignatures.ofSubmitLine("sbatch " + arguments, "/p"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        snakejob.map.3.sh ~ --mem=1G .snakemake/tmp.ab_1/snakejob.map.3.sh ~ SNAKEMAKE7 ~ map
        smk-map-s1 ~ -J smk-map-s1 .snakemake/tmp.ab_1/snakejob.map.3.sh ~ SNAKEMAKE7 ~ map
        UUID ~ -D /p --wrap=cd /p && python -m snakemake --target-jobs 'map:s=1' --slurm-jobstep ~ SNAKEMAKE7 ~ map
        UUID ~ --comment rule_map -D /p --wrap=python -m snakemake --target-jobs 'map:s=a b' --executor slurm-jobstep ~ SNAKEMAKE8 ~ map
        nf-RNA_STAR_(s1) ~ .command.run ~ NEXTFLOW ~ RNA_STAR
        nf-MULTIQC ~ .command.run ~ NEXTFLOW ~ MULTIQC
        train ~ logs/.submission_file_0a1b2c.sh ~ SUBMITIT ~ train
        dask-etl ~ /tmp/tmpa_b1c2d3.sh ~ DASK ~ dask-etl
        """)
    void accountingShowsTheStep(String name, String arguments, WorkflowEngine engine, String step) {
        assertThat(step(name.replace("UUID", UUID), arguments))
                .extracting(WorkflowStep::engine, WorkflowStep::name)
                .containsExactly(engine, step);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        nf-rnaseq ~ run_pipeline.sh
        dask-worker ~ my_workers.sh
        etl ~ /tmp/tmpa_b1c2d3.sh
        wrap ~ --wrap=snakemake --cores 8
        group ~ --wrap=python -m snakemake --target-jobs map:s=1 sort:s=1 --cores 1
        group ~ --wrap=python -m snakemake --target-jobs map:s=1 --local-groupid 1f --cores 1
        """)
    void theJobThatRunsAnEngineAndAGroupOfJobsAreNoSteps(String name, String arguments) {
        assertThat(step(name, arguments)).isNull();
    }

    @Test
    void aScriptShowsWhatItsPathDoesNot() {
        CommandSignature dask = new CommandSignature("/tmp/tmpa_b1c2d3.sh", "", "");
        assertThat(WorkflowStep.of("etl", WorkflowShapes.withScript(dask, "python -m distributed.cli.dask_worker x")))
                .isEqualTo(new WorkflowStep(WorkflowEngine.DASK, "etl", ""));
        CommandSignature renamed = WorkflowShapes.withScript(
                new CommandSignature("/p/.snakemake/tmp.x/job7", "", ""),
                "python -m snakemake --target-jobs 'map:key=hunter2' --target-files-omit-workdir-adjustment");
        assertThat(renamed.shape()).doesNotContain("hunter2");
        WorkflowStep rule = WorkflowStep.of("job7", renamed);
        assertThat(rule.engine()).isEqualTo(WorkflowEngine.SNAKEMAKE8);
        assertThat(rule.isRuleIn("/p")).isTrue();
        assertThat(rule.isRuleIn("/q")).isFalse();
    }
}
