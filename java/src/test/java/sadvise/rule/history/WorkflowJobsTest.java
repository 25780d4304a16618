package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.history.ResourceAmounts;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecordBuilder;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;

/** Which jobs of a workflow engine are sized on which. */
class WorkflowJobsTest {
    private static final String SUBMITIT = "srun python -u -m submitit.core._submit logs";
    private static final String DASK = "python -m distributed.cli.dask_worker tcp://10.0.0.1:8786";

    private final SubmittedRuns user = new SubmittedRuns();

    private void ran(String name, String commands, String script) {
        user.name = name;
        user.run(5, commands, script);
    }

    private List<String> rules(String name, String commands, String script) {
        user.name = name;
        return user.rules(commands, script);
    }

    @Test
    void functionsThatShareSubmititsNameAndDirectoryGetNoCutButTheWayToOne() {
        ran("submitit", SUBMITIT, "logs/.submission_file_0a1b2c3d.sh");
        assertThat(rules("submitit", SUBMITIT, "logs/.submission_file_ffe91c77.sh"))
                .containsExactly("workers-unnamed");
    }

    @Test
    void unnamedWorkersThatUseTheirMemoryHearNothing() {
        user.runs.memory("30G", "60G");
        ran("dask-worker", DASK, "/tmp/tmpa_b1c2d3.sh");
        assertThat(rules("dask-worker", DASK, "/tmp/tmpzz_yy_xx.sh")).isEmpty();
    }

    @Test
    void aNamedFunctionIsSizedOnlyOnItsOwnRuns() {
        ran("fig1", SUBMITIT, "logs/.submission_file_0a1b2c3d.sh");
        assertThat(rules("fig1", SUBMITIT, "logs/.submission_file_ffe91c77.sh")).containsExactly("mem-over");
        for (String other : List.of("fig2", "train", "submitit")) {
            assertThat(rules(other, SUBMITIT, "logs/.submission_file_ffe91c77.sh"))
                    .doesNotContain("mem-over");
        }
        assertThat(rules("fig1", SUBMITIT, "other/.submission_file_ffe91c77.sh"))
                .isEmpty();
    }

    @Test
    void aDaskWorkerThatWasCancelledHasDoneItsWork() {
        user.runs.state(RunState.CANCELLED);
        ran("etl", DASK, "/tmp/tmpa_b1c2d3.sh");
        ran("fit", SUBMITIT, "logs/.submission_file_0a1b2c3d.sh");
        assertThat(rules("etl", DASK, "/tmp/tmpzz_yy_xx.sh")).containsExactly("mem-over");
        assertThat(rules("plot", DASK, "/tmp/tmpzz_yy_xx.sh")).isEmpty();
        assertThat(rules("fit", SUBMITIT, "logs/.submission_file_ffe91c77.sh")).isEmpty();
    }

    @Test
    void aRetryIsNotCutUntilItHasSucceeded() {
        String script = "/work/ab/cdef01/.command.run";
        ran("nf-ALIGN", "true", script);
        user.runs.memory("6G", "6G").state(RunState.OUT_OF_MEMORY);
        user.run(1, "true", script);
        // Another task succeeds with the small request before the engine retries.
        user.runs.memory("400M", "6G").state(RunState.COMPLETED);
        user.run(1, "true", script);
        user.runs.memory("7G", "60G");
        assertThat(user.rules("true", script)).isEmpty();
        user.run(5, "true", script);
        assertThat(user.rules("true", script)).containsExactly("mem-over");
    }

    @Test
    void aRetryIsNotCutBeforeAccountingShowsTheKill() {
        String script = "/work/ab/cdef01/.command.run";
        ran("nf-ALIGN", "true", script);
        assertThat(user.rules("true", script)).containsExactly("mem-over");
        user.history.add(SubmissionRecordBuilder.builder()
                .ticket("first attempt")
                .user("user")
                .at(user.runs.now())
                .name("nf-ALIGN")
                .signature(new CommandSignature(script, "", "other"))
                .bodyDigest("")
                .asked(new ResourceAmounts(Memory.ofGib(6), null, null))
                .advised(ResourceAmounts.NONE)
                .applied(ResourceAmounts.NONE)
                .jobId("")
                .tasks(1)
                .build());
        assertThat(user.rules("true", script)).isEmpty();
    }

    @Test
    void aLargerDaskClusterAfterASmallOneMayBeItsRetry() {
        user.runs.state(RunState.CANCELLED);
        ran("etl", DASK, "/tmp/tmpa_b1c2d3.sh");
        user.runs.memory("400M", "6G");
        user.run(1, DASK, "/tmp/tmpa_b1c2d3.sh");
        user.runs.memory("400M", "60G");
        assertThat(user.rules(DASK, "/tmp/tmpzz_yy_xx.sh")).isEmpty();
        user.run(1, DASK, "/tmp/tmpa_b1c2d3.sh");
        assertThat(user.rules(DASK, "/tmp/tmpzz_yy_xx.sh")).containsExactly("mem-over");
    }

    @Test
    void aRuleIsNotSizedOnItsNamesakeInAnotherWorkflow() {
        String job = "python -m snakemake --target-jobs map:s=1";
        ran("", job, "/maize/.snakemake/tmp.a/snakejob.map.1.sh");
        assertThat(rules("", job, "/maize/.snakemake/tmp.b/snakejob.map.2.sh")).containsExactly("mem-over");
        assertThat(rules("", job, "/wheat/.snakemake/tmp.b/snakejob.map.2.sh")).isEmpty();
    }
}
