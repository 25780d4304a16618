package sadvise.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

class FixCommandTest {
    private static final String BROKEN = "#!/bin/bash\n#SBATCH --mem=1.5G\n#SBATCH -c 2\nbwa mem -t 8\n";
    private static final String FIXED =
            "#!/bin/bash\n#SBATCH --mem=1536M\n#SBATCH -c 2\nbwa mem -t $SLURM_CPUS_PER_TASK\n";

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();

    private Result fix(String... arguments) {
        return InProcess.offline(home)
                .with(environment)
                .run(Stream.concat(Stream.of("fix"), Stream.of(arguments)).toArray(String[]::new));
    }

    private Result fixAnswering(InputStream answer) {
        return InProcess.offline(home).runTyping(answer, "fix", "job.sh");
    }

    private Path script(String text) throws IOException {
        return Files.writeString(home.resolve("job.sh"), text);
    }

    private static InputStream typing(String answer) {
        return new ByteArrayInputStream((answer + "\n").getBytes(UTF_8));
    }

    @Test
    void setWritesOnlyTheLimitsThatItIsGiven() throws IOException {
        Path script = script("#!/bin/bash\n#SBATCH --mem=1G -c 2\nbwa mem -t 8\n");
        fix("--write", "--set", "mem=4G", "--set", "time=90", "job.sh").ok();
        String written = "#!/bin/bash\n#SBATCH --mem=4G -c 2\n#SBATCH --time=1:30:00\nbwa mem -t 8\n";
        assertThat(script).hasContent(written);
        assertThat(fix("--write", "--set", "mem-per-cpu=1G", "job.sh").err()).contains("set mem instead");
        assertThat(fix("--write", "--set", "mem=lots", "job.sh").err()).contains("takes a memory or time limit");
        assertThat(script).hasContent(written);
    }

    @Test
    void repairsAnUnfitRequestWithoutChangingItsTasks() throws IOException {
        Path cluster = Files.writeString(home.resolve("cluster.txt"), """
                NodeName=m1 CPUTot=32 RealMemory=126000 State=IDLE
                NodeName=m2 CPUTot=32 RealMemory=126000 State=IDLE
                NodeName=b1 CPUTot=64 RealMemory=1020000 State=IDLE
                """);
        String ranks = "#!/bin/bash\n#SBATCH --nodes=2 --ntasks-per-node=32 --mem-per-cpu=4G\nsrun solve\n";
        Path script = script(ranks);
        fix("--write", "--cluster", cluster.toString(), "job.sh").ok();
        assertThat(script).hasContent(ranks.replace("4G", "3900M"));

        String tooMany = ranks.replace("=32", "=80");
        script(tooMany);
        assertThat(fix("--write", "--cluster", cluster.toString(), "job.sh")
                        .ok()
                        .replaceAll("\\s+", " "))
                .contains("no change that keeps its tasks and GPUs");
        assertThat(script).hasContent(tooMany);
    }

    @Test
    void showsADiffAndWritesOnlyOnConfirmation() throws IOException {
        Path script = script(BROKEN);
        Result shown = fix("job.sh");
        assertThat(shown.status()).isEqualTo(1);
        assertThat(shown.out())
                .contains(
                        "--- job.sh\n+++ job.sh\n@@",
                        "\n-#SBATCH --mem=1.5G\n+#SBATCH --mem=1536M\n",
                        "--write makes these changes");
        assertThat(fixAnswering(typing("n")).status()).isEqualTo(1);
        assertThat(script).hasContent(BROKEN);
        fixAnswering(typing("y")).ok();
        assertThat(script).hasContent(FIXED);
        assertThat(fix("job.sh").ok()).endsWith("nothing to fix");
    }

    @Test
    void keepsEveryOtherByteTheModeAndALink() throws IOException {
        String tail = "# caf\u00e9 \u00ff\u00c3  \t\n\necho \u00f0\u009f\u0090\u0080 \u001b[2J";
        Path target = Files.write(
                Files.createDirectory(home.resolve("real")).resolve("a.sh"), (BROKEN + tail).getBytes(ISO_8859_1));
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxrw--w-"));
        Path link = Files.createSymbolicLink(home.resolve("job.sh"), Path.of("real/a.sh"));
        fix("--write", "job.sh").ok();
        assertThat(link).isSymbolicLink();
        assertThat(target).hasBinaryContent((FIXED + tail).getBytes(ISO_8859_1));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
                .isEqualTo("rwxrw--w-");
        assertThat(target.getParent().toFile().list()).containsExactly("a.sh");
    }

    @Test
    void showsControlCharactersAsText() throws IOException {
        script(BROKEN + "echo \u001b[2J\n");
        assertThat(fix("job.sh").out()).contains("\\x1b[2J").doesNotContain("\u001b");
    }

    @Test
    void onlyNarrowsItToARule() throws IOException {
        Path script = script(BROKEN);
        fix("--write", "--only", "directive-invalid", "job.sh").ok();
        assertThat(script).hasContent(BROKEN.replace("1.5G", "1536M"));
        assertThat(fix("--only", "thread-over", "job.sh").err()).contains("no rule \"thread-over\"", "threads-over");
    }

    @Test
    void writesTheClustersAdviceUnlessTheEnvironmentWouldWin() throws IOException {
        Path script = script("#!/bin/bash\n#SBATCH --mem=128G\nfit\n");
        String cluster = Path.of("config/cluster.toml").toAbsolutePath().toString();
        environment.put("SBATCH_MEM_PER_NODE", "128G");
        assertThat(fix("--write", "--cluster", cluster, "job.sh").ok())
                .contains("--mem=120G", "--mem comes from SBATCH_MEM_PER_NODE");
        assertThat(script).content().contains("--mem=128G");
        environment.clear();
        fix("--write", "--cluster", cluster, "job.sh").ok();
        assertThat(script).hasContent("#!/bin/bash\n#SBATCH --mem=120G\nfit\n");
    }

    @Test
    void leavesAFileThatChangedWhileItAsked() throws IOException {
        Path script = script(BROKEN);
        InputStream slowYes = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                try {
                    script(BROKEN + "date\n");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return super.read(buffer, offset, length);
            }
        };
        assertThat(fixAnswering(slowYes).err()).contains("has changed since it was read");
        assertThat(script).hasContent(BROKEN + "date\n");
    }

    @Test
    void pointsAnotherSchedulersScriptToConvert() throws IOException {
        Path script = script("#!/bin/bash\n#PBS -l walltime=1:00:00\ncd $PBS_O_WORKDIR\n");
        assertThat(fix("--write", "job.sh").ok()).contains("written for PBS", "sadvise convert");
        assertThat(script).content().contains("$PBS_O_WORKDIR");
        fix("--write", "--scheduler", "slurm", "job.sh").ok();
        assertThat(script).content().contains("$SLURM_SUBMIT_DIR");
    }

    @Test
    void oneBadFileDoesNotStopTheRest() throws IOException {
        Path script = script(BROKEN);
        Files.write(home.resolve("binary"), new byte[] {1, 0, 2});
        Files.write(home.resolve("huge"), "#\n".repeat(1 << 20).getBytes(UTF_8));
        Result result = fix("--write", "absent", "binary", "huge", ".", "job.sh");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .contains(
                        "absent: no such file",
                        "binary: is a binary file",
                        "huge: is larger than",
                        ".: is a directory");
        assertThat(script).hasContent(FIXED);
    }
}
