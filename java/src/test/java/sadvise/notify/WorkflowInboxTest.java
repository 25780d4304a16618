package sadvise.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.bridge.HostOptions;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.daemon.Daemon;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;
import sadvise.lab.InProcess;
import sadvise.render.text.MessageText;

/** What the submissions of workflow engines leave in the inbox. 128G just misses a tier of the example cluster. */
class WorkflowInboxTest {
    private static final String RUN = "6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64";

    @TempDir
    Path home;

    private Daemon service;
    private String config = "";
    private String directory = "/my project";
    private boolean terminal;

    @BeforeEach
    void start() throws IOException {
        Path site = Files.writeString(
                home.resolve("site.toml"),
                "cluster = \"" + Path.of("config/cluster.toml").toAbsolutePath() + "\"");
        service = Daemon.start(
                new HostOptions(false, site),
                InProcess.offline(home).environment(),
                Clock.systemUTC(),
                MessageText::of,
                line -> {});
    }

    private String inbox() {
        service.close();
        return new InProcess(InProcess.offline(home).environment(), home, System.getProperty("user.name"), 200)
                .run("inbox")
                .ok();
    }

    private HostReply.Verdict submit(String name, String argument, String script) throws IOException {
        HostRequest.Submit call = new HostRequest.Submit(
                "sbatch",
                List.of("sbatch", argument),
                List.of(new SlurmOption("mem", "128G"), new SlurmOption("job-name", name)),
                0,
                List.of(),
                directory,
                Map.of(),
                terminal,
                false,
                200,
                new HostRequest.FileText("config.toml", config, ""),
                List.of(new HostRequest.FileText(argument, "#!/bin/bash\n" + script + "\n", "")),
                List.of(new InputPathSize("/none", -1, true)),
                Duration.ofSeconds(30));
        return (HostReply.Verdict) service.answer(((Number) Files.getAttribute(home, "unix:uid")).longValue(), call);
    }

    private HostReply.Verdict snakemake(String run, String target) throws IOException {
        return submit(run, "--wrap=python -m snakemake --target-jobs " + target + " --executor slurm-jobstep", "");
    }

    @Test
    void aRunHasOneEntryWithEachRuleOnceAndTheCommandThatExportsIt() throws IOException {
        for (String target : List.of("align:s=1", "align:s=2", "sort:s=1")) {
            assertThat(snakemake(RUN, target).text()).isEmpty();
        }
        assertThat(inbox())
                .containsOnlyOnce("sadvise: Snakemake run in /my project\n")
                .containsOnlyOnce("  rule align: mem_mb=122880\n    memory: ")
                .containsOnlyOnce("  rule sort: mem_mb=122880\n")
                .contains("cd '/my project' && mkdir -p sadvise && sadvise history --export snakemake8 -o sadvise/")
                .doesNotContain(RUN, "sadvise fix", "--mem");
    }

    @Test
    void anotherRunHasItsOwnEntry() throws IOException {
        snakemake(RUN, "align:");
        snakemake(RUN.replace('6', '7'), "align:");
        assertThat(inbox().lines().filter(line -> line.startsWith("sadvise:"))).hasSize(2);
    }

    @Test
    void eachEngineHearsItsOwnWords() throws IOException {
        submit("tr\033ain", "/logs/.submission_file_0a1b.sh", "python -m submitit.core._submit /logs");
        submit("etl", "/tmp/tmpa_b1c2d3.sh", "python -m distributed.cli.dask_worker tcp://10.0.0.1:1");
        for (String task : List.of("ab/0123456789", "cd/abcdef0123")) {
            directory = "/work/" + task;
            submit("nf-ALIGN_(" + task + ")", directory + "/.command.run", "true");
        }
        assertThat(inbox())
                .contains("job tr\\x1bain: mem_gb=120\n", "cluster etl: memory=\"120GiB\"\n")
                .containsOnlyOnce("process ALIGN: memory=120.GB\n")
                .contains("Nextflow run in /work\n", "--export submitit", "--export dask", "--export nextflow")
                .doesNotContain("/tmp/tmp", "submission_file", ".command.run", "\033");
    }

    @Test
    void aTerminalShowsAStepOnceAndTheInboxKeepsIt() throws IOException {
        terminal = true;
        assertThat(snakemake(RUN, "align:s=1").text()).contains("rule align: mem_mb=122880");
        assertThat(snakemake(RUN, "align:s=2").text()).isEmpty();
        assertThat(inbox()).contains("rule align: mem_mb=122880");
    }

    @Test
    void aJobIsChangedOnlyWhereWorkflowsAreAllowedAndTheEntrySaysSo() throws IOException {
        config = "mode = \"apply\"";
        assertThat(submit("etl", "/tmp/tmpa_b1c2d3.sh", "python -m distributed.cli.dask_worker")
                        .set())
                .isEmpty();
        config += "\napply.workflows = true";
        assertThat(snakemake(RUN, "align:").set()).containsExactly(new SlurmOption("mem", "120G"));
        assertThat(inbox()).containsOnlyOnce("submitted with --mem=120G");
    }

    @Test
    void noFixIsOfferedForAScriptThatAnotherEngineWrote() throws IOException {
        submit("cromwell_0a1b2c3d_align", "/cromwell-executions/a/script", "cd /cromwell-executions/a");
        assertThat(inbox()).contains("--mem=120G").doesNotContain("sadvise fix");
    }
}
