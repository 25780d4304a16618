package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.Result;
import sadvise.lab.Shell;

class WorkflowExportTest {
    private static final String EXECUTOR =
            "sbatch --wrap=python -m snakemake --target-jobs %s --executor slurm-jobstep";
    private static final String UUID = "6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64";

    @TempDir
    Path home;

    private SavedPast past;

    @BeforeEach
    void start() {
        past = new SavedPast(home);
    }

    private void ran(String name, String directory, String line, int askedGib, int peakGib) {
        past.submitted(directory, line).ran(8, "erin", name, "compute", "COMPLETED", 1, 1, askedGib, peakGib);
    }

    private String export(String form) {
        return past.sadvise("history", "--export", form).out();
    }

    @Test
    void aRetryOfACutProcessGetsItsEarlierRequest() {
        ran("nf-RNA_STAR_(s1)", "/work/ab/cdef01", "sbatch .command.run", 100, 2);
        assertThat(export("nextflow")).endsWith("""
                process {
                    withName: 'RNA[_:]STAR' {
                        memory = { task.attempt == 1 ? 10.GB : 100.GB }
                        time = { task.attempt == 1 ? 75.min : 10.h }
                        errorStrategy = { task.attempt <= 2 ? 'retry' : 'finish' }
                        maxRetries = 2
                    }
                }
                """);
    }

    @Test
    void aRetryAsksForNoMoreThanANodeHas() {
        ran("nf-BIG", "/work/ab/cdef01", "sbatch .command.run", 900, 600);
        assertThat(export("nextflow")).contains("memory = { task.attempt == 1 ? 900.GB : 960.GB }");
    }

    @Test
    void theExecutorsJobsMakeAProfileByRule() {
        ran(UUID, "/p", EXECUTOR.formatted("on:s=1"), 100, 2);
        ran(UUID, "/p", EXECUTOR.formatted("sort:s=1").replace("sbatch", "sbatch --mem-per-cpu 10240"), 10, 7);
        assertThat(export("snakemake")).endsWith("""
                retries: 2
                set-resources:
                  "on":
                    mem_mb: "10240 if attempt == 1 else 102400"
                    runtime: "75 if attempt == 1 else 600"
                  "sort":
                    mem_mb_per_cpu: "10240 if attempt == 1 else 20480"
                    runtime: "75 if attempt == 1 else 600"
                """);
    }

    @Test
    void snakemake7GetsAFileToIncludeWithTheRulesOfThisDirectory() {
        ran("smk-map", home.toString(), "sbatch .snakemake/tmp.a/snakejob.map.1.sh", 100, 2);
        ran("smk-map", "/other", "sbatch .snakemake/tmp.a/snakejob.map.1.sh", 100, 70);
        assertThat(export("snakemake"))
                .contains(
                        "include: \"sadvise.smk\"", "\"map\": {\"mem_mb\": (10240, 102400), \"runtime\": (75, 600)},");
        Result asProfile = past.sadvise("history", "--export", "snakemake", "-o", home + "/config.yaml");
        assertThat(asProfile.err()).contains("-o sadvise.smk");
        assertThat(home.resolve("config.yaml")).doesNotExist();
    }

    @Test
    void aRuleThatSizesEachJobItselfKeepsRoomForItsLargest() {
        ran(UUID, "/p", EXECUTOR.formatted("map:s=big"), 40, 30);
        ran(UUID, "/p", EXECUTOR.formatted("map:s=small"), 4, 3);
        assertThat(export("snakemake")).contains("mem_mb: \"38912 if attempt == 1");
        past.write(".config/sadvise/config.toml", "mute = [\"mem-near-limit\"]");
        assertThat(export("snakemake")).contains("mem_mb: \"40960 if attempt == 1");
    }

    @Test
    void submititLeavesTimeForItsSignalAndCutsNoUnnamedJob() {
        ran("train", "/p", "sbatch logs/.submission_file_0a1b.sh", 100, 2);
        ran("submitit", "/p", "sbatch logs/.submission_file_0a1b.sh", 100, 2);
        Result export = past.sadvise("history", "--export", "submitit");
        assertThat(export.out())
                .contains("\"train\": {\"mem_gb\": (10, 100), \"timeout_min\": (78, 600)},")
                .contains("\"submitit\": {\"mem_gb\": (100, 200), \"timeout_min\": (600, 1200)},");
        assertThat(export.err()).contains("jobs named submitit may each do other work");
        assertThat(past.sadvise("history", "--export", "dask").err()).contains("nothing to export");
    }

    @Test
    void aNameStaysTextInPython() {
        String name = "dask\"+str(open('pwned','w'))+\"\\ é{$x}";
        ran(name, "/p", "sbatch /tmp/tmpa_b1c2d3.sh", 100, 2);
        past.write("export.py", export("dask"));
        past.write("name.txt", name);
        past.write("read.py", """
                import ast
                table = next(node for node in ast.parse(open("export.py").read()).body if isinstance(node, ast.Assign))
                print(ast.literal_eval(table.value)[open("name.txt", encoding="utf-8").read()])
                """);
        assertThat(Shell.run(home, Map.of("PATH", System.getenv("PATH")), "python3 read.py")
                        .ok())
                .isEqualTo("{'memory': ('10GiB', '100GiB')}");
    }

    @Test
    void aNameStaysTextInGroovyAndYaml() {
        ran("nf-a'+x+'${y}\\", "/p", "sbatch .command.run", 100, 2);
        ran("snakejob.a\": !!x {.1.sh", "/p", "", 100, 2);
        assertThat(export("nextflow")).containsPattern("withName: '(\\w|\\[_:\\])+' \\{\n");
        assertThat(export("snakemake8")).contains("\n  \"a\\x22: \\x21\\x21x \\x7b\":\n");
    }
}
