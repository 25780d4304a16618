package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.scheduler.Logs;

/** {@code check} and {@code convert} as a user meets them, and their results in the real Slurm. */
class MigrationTest {
    private static final String CLUSTER = "--cluster=config/cluster.toml";
    private static final String PBS =
            "#!/bin/bash\n#PBS -N align\n#PBS -l select=1:ncpus=16:mem=128gb\n#PBS -l walltime=24:00:00\ncd $PBS_O_WORKDIR\n./align\n";
    private static final String LSF = "#!/bin/bash\n#BSUB -n 4 -W 2:00\n./work\n";

    private final Login login = PrivateSlurm.shared().login();

    @AfterEach
    void logOut() {
        login.close();
    }

    private Result sadvise(Object... words) {
        return InProcess.as(login).run(Stream.of(words).map(Object::toString).toArray(String[]::new));
    }

    /** Checks with an empty history, so that other tests' jobs play no part. */
    private Result check(Object... words) {
        return sadvise(Stream.concat(
                        Stream.of("check", CLUSTER, "--history", login.write("none.txt", "JobID|State\n")),
                        Stream.of(words))
                .toArray());
    }

    private static JsonNode json(Result result) throws IOException {
        return new ObjectMapper().readTree(result.out());
    }

    private String submitConverted(String script, String options) {
        login.write(
                "converted.sh",
                sadvise("convert", login.write("old.sh", script)).ok() + "\n");
        return login.run("sbatch --parsable " + options + " converted.sh").ok();
    }

    private Map<String, String> held(String directives) {
        String id = submitConverted("#!/bin/bash\n" + directives + "\ntrue\n", "--hold");
        Map<String, String> job = login.showJob(id);
        login.run("scancel " + id).ok();
        return job;
    }

    @Test
    void aPbsRequestGetsTheSameResourcesFromSlurm() {
        assertThat(held("#PBS -l select=1:ncpus=2:mem=10gb\n#PBS -l walltime=00:01:00"))
                .containsAllEntriesOf(
                        Map.of("NumCPUs", "2", "NumNodes", "1-1", "MinMemoryNode", "10G", "TimeLimit", "00:01:00"));
    }

    @Test
    void anLsfRequestGetsTwoHoursOnOneNode() {
        assertThat(held("#BSUB -n 4 -W 2:00 -R \"span[hosts=1]\""))
                .containsAllEntriesOf(Map.of("NumCPUs", "4", "NumNodes", "1-1", "TimeLimit", "02:00:00"));
    }

    @Test
    void aConvertedJobFindsItsFolderIdAndHosts() throws IOException {
        String id = submitConverted(
                "#!/bin/bash\n#PBS -l nodes=1:ppn=2,mem=200mb -j oe -o $PBS_JOBID.log\necho $PBS_O_WORKDIR $PBS_JOBID $PBS_NP $(wc -l <$PBS_NODEFILE)\n",
                "");
        assertThat(login.awaitEnd(id)).isEqualTo("COMPLETED");
        assertThat(login.home().resolve(id + ".log")).hasContent(login.home().toRealPath() + " " + id + " 2 2");
    }

    @Test
    void aConvertedLsfJobListsItsSlots() {
        String id = submitConverted(
                "#!/bin/sh\n#BSUB -n 2 -M 200 -R span[hosts=1] -o %J.log\necho $LSB_HOSTS / $LSB_MCPU_HOSTS\n", "");
        assertThat(login.awaitEnd(id)).isEqualTo("COMPLETED");
        assertThat(login.home().resolve(id + ".log")).content().matches("(\\S+) \\1 / \\1 2\n");
    }

    @Test
    void adviceIsInTheScriptsOwnSyntaxAndJsonHasBothForms() throws IOException {
        Path script = login.write("align.pbs", PBS);
        assertThat(check(script).out())
                .contains("align.pbs (PBS)", "#PBS -l select=1:ncpus=16:mem=120gb", "sadvise convert")
                .doesNotContain("--mem", "sadvise fix");
        JsonNode result = json(check("--format=json", script));
        assertThat(result.at("/scheduler").asText()).isEqualTo("pbs");
        assertThat(result.at("/findings/0/suggest/mem").asText()).isEqualTo("120G");
        assertThat(result.at("/findings/0/directives/0").asText()).isEqualTo("#PBS -l select=1:ncpus=16:mem=120gb");
    }

    @Test
    void adviceStartsFromWhatRanBeforeTheMoveAndHoldsAfterIt() throws IOException {
        Path log = login.write(
                "accounting",
                IntStream.range(0, 14)
                        .mapToObj(day -> Logs.pro(day, (9 << 20) + day * 999, 0))
                        .collect(Collectors.joining()));
        Path old = login.write("align.pbs", PBS);
        for (Path script :
                List.of(old, login.write("align.sh", sadvise("convert", old).out()))) {
            assertThat(json(sadvise("check", CLUSTER, "--format=json", "--history", log, script))
                            .findValuesAsText("rule"))
                    .contains("mem-over", "time-over", "cpu-idle");
        }
    }

    @Test
    void anLsfJobCanBeReviewedFromItsOutputFile() throws IOException {
        JsonNode job = json(sadvise(
                "job",
                "42",
                CLUSTER,
                "--format=json",
                "--history",
                login.write("42.out", Logs.lsf(42, "align", 1024, "Successfully completed."))));
        assertThat(job.at("/mem_efficiency").asDouble()).isEqualTo(0.25);
        assertThat(job.at("/cpu_efficiency").asDouble() * job.at("/cpus").asInt())
                .isBetween(1.67, 1.69);
    }

    @Test
    void aScriptRuleNamesTheOriginalLineAndVariable() {
        Path script =
                login.write("bwa.lsf", "#!/bin/bash\n#BSUB -n 2 -W 1:00 -R span[hosts=1]\nbwa mem -t 16 ref.fa a.fq\n");
        assertThat(check("--format=lines", script).out().lines())
                .anyMatch(line -> line.startsWith(script + ":3: ")
                        && line.contains("$LSB_DJOB_NUMPROC")
                        && line.endsWith("[threads-over]"));
    }

    @Test
    void threadsAreNotCountedAgainstCpusThatWereOnlyAssumed() {
        String script = "#!/bin/bash\n#PBS -l select=1CPUS\nbwa mem -t 16 ref.fa a.fq\n";
        assertThat(check(login.write("named", script.replace("CPUS", ":ncpus=2")))
                        .out())
                .contains("threads-over");
        assertThat(check(login.write("open", script.replace("CPUS", ""))).out()).doesNotContain("threads-over");
    }

    @Test
    void onlySchedulerSlurmGivesWhatSbatchWouldDo() throws IOException {
        Path script = login.write("job.lsf", LSF);
        Result asLsf = check("--format=json", script);
        assertThat(asLsf.status()).isZero();
        assertThat(json(asLsf).at("/request/time_min").asInt()).isEqualTo(120);
        assertThat(asLsf.out()).contains("sbatch would read the time as 0:02:00, not 2:00:00");
        assertThat(json(check("--format=json", "--scheduler=slurm", script))
                        .at("/request/time_min")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void lsfMemorySettingsComeFromTheConfigOrFromFlags() throws IOException {
        login.set("XDG_CONFIG_HOME", login.home());
        Files.writeString(
                Files.createDirectories(login.home().resolve("sadvise")).resolve("config.toml"),
                "lsf.mem_unit = \"gb\"\nlsf.mem_per_slot = true\n");
        Path script = login.write("job.lsf", "#!/bin/bash\n#BSUB -n 2 -M 3\n");
        assertThat(json(check("--format=json", script))
                        .at("/request/mem_per_cpu_mb")
                        .asInt())
                .isEqualTo(3072);
        assertThat(json(check("--format=json", "--no-lsf-mem-per-slot", script))
                        .at("/request/mem_mb")
                        .asInt())
                .isEqualTo(3072);
        assertThat(check("--lsf-mem-unit=tb", script).out()).contains("Assumed: LSF's memory is in TB", "is per slot");
    }

    @Test
    void eachOfManyScriptsGetsAResultWhateverTheOthersAre() {
        Result result = check(
                "--format=json",
                login.write("binary", "\0\1"),
                login.write("both", "#PBS -N a\n#BSUB -J a\n"),
                login.write("mixed", "#!/bin/sh\n#SBATCH -t 5\n#PBS -N a\n"),
                login.write("nested", "#!/bin/sh\n#BSUB -n 1\nqsub <<E\n#PBS -N a\nE\n"),
                login.write("lsf", LSF));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out().lines())
                .zipSatisfy(
                        List.of(
                                "binary file",
                                "--scheduler pbs",
                                "\"scheduler\":\"slurm\"",
                                "\"scheduler\":\"lsf\"",
                                "\"scheduler\":\"lsf\""),
                        (line, part) -> assertThat(line).contains(part));
    }

    @Test
    void aCommitHookPassesOverScriptsThatAreNotJobs() {
        Path library = login.write("lib.sh", "greet() { echo hi; }\n");
        assertThat(check("--format=lines", library).out()).startsWith(library + ":1: error: ");
        assertThat(check("--only-jobs", library)).isEqualTo(new Result(0, "", ""));
    }

    @Test
    void aScriptThatWritesJobsKeepsThemAndSaysSo() {
        String writer = "cat >job <<E\n#BSUB -n $1\nE\n";
        Result result = sadvise("convert", login.write("writer", "#!/bin/sh\n" + writer));
        assertThat(result.out()).contains("#SBATCH --ignore-pbs").endsWith(writer);
        assertThat(result.err()).contains("not converted: the directives in a here-document");
    }

    @Test
    void convertReplacesAFileOnlyWhenForced() {
        Path script = login.write("job.lsf", LSF + "blaunch ./more\n");
        Path target = login.write("job.sh", "precious\n");
        assertThat(sadvise("convert", "-o", target, script))
                .matches(result -> result.status() == 2 && result.err().contains("--force"));
        assertThat(target).hasContent("precious");
        assertThat(sadvise("convert", "--force", "-o", target, script).err())
                .contains("job.lsf:4: not converted: blaunch");
        assertThat(target).content().contains("#SBATCH --time=2:00:00");
    }

    @Test
    void convertRefusesWhatItWouldDamage() throws IOException {
        Path latin =
                Files.writeString(login.home().resolve("latin"), LSF + "cp caf\u00e9 x\n", StandardCharsets.ISO_8859_1);
        assertThat(sadvise("convert", latin).err()).contains("latin:4: is not UTF-8");
        assertThat(sadvise("convert", login.write("slurm", "#!/bin/sh\n#SBATCH -t 5\n"))
                        .err())
                .contains("a Slurm script already");
    }
}
