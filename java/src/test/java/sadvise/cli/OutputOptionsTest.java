package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.InProcess;

class OutputOptionsTest {
    @TempDir
    Path home;

    private String[] command(String words, Path output, String job, int runs) throws IOException {
        StringBuilder rows = new StringBuilder(
                "JobID|User|JobName|State|Submit|Start|Elapsed|Timelimit|NNodes|NCPUS|ReqMem|MaxRSS\n");
        for (int id = 1; id <= runs; id++) {
            String times = "|COMPLETED|2025-01-0%dT08:00:00|2025-01-0%dT08:00:00|01:00:00|".formatted(id, id);
            rows.append(
                    id + "|ana|" + job + times + "09:00:00|1|1|64G|\n" + id + ".batch||batch" + times + "|1|1||1G\n");
        }
        Path history = Files.writeString(home.resolve("jobs.txt"), rows);
        return (words + " " + output + " --history " + history).split(" ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "report -o",
                "replay --decisions",
                "history -o",
                "history --format csv -o",
                "history --format json -o",
                "history --export sh -o",
                "history --export nextflow -o",
                "history --export snakemake -o",
                "history --export profile -o"
            })
    void replacesItsOwnEarlierOutputAndNothingElse(String words) throws IOException {
        InProcess sadvise = InProcess.offline(home);
        Path output = Files.createFile(home.resolve("out"));
        sadvise.run(command(words, output, "align", 1)).ok();
        String first = Files.readString(output);
        sadvise.run(command(words, output, "assemble", 7)).ok();
        assertThat(output).content().isNotEqualTo(first);

        Path link = Files.createSymbolicLink(home.resolve("link"), output);
        for (String other : List.of("#!/bin/bash\n./work\n", "<!DOCTYPE html>\n<title>Mine</title>", "name,age\n")) {
            Files.writeString(output, other);
            assertThat(sadvise.refusal(command(words, link, "align", 1)))
                    .contains("is not earlier output of this kind");
            assertThat(Files.readString(output)).isEqualTo(other);
        }
    }

    @Test
    void convertCanBeRunTwice() throws IOException {
        Path script = Files.writeString(home.resolve("job.pbs"), "#!/bin/bash\n#PBS -l walltime=1:00:00\n./work\n");
        for (int run = 0; run < 2; run++) {
            InProcess.offline(home)
                    .run("convert", "-o", home + "/job.sh", script.toString())
                    .ok();
        }
        assertThat(home.resolve("job.sh")).content().contains("#SBATCH --time=1:00:00");
    }
}
