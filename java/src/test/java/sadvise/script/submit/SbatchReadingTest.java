package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;

class SbatchReadingTest {
    private static SbatchReading read(String lines, String... arguments) {
        return SbatchReading.read("#!/bin/bash\n" + lines + "\n", "dir/job.sh", List.of(arguments), Map.of());
    }

    private static Request request(String lines) {
        SbatchReading reading = read(lines);
        assertThat(reading.problems()).isEmpty();
        return reading.components().get(0).request();
    }

    @Test
    void tellsWhereEachOptionCameFrom() {
        String text = "#!/bin/bash\n#SBATCH -t 5 --mem='4G' # why\n#SBATCH -p a -c 2\n";
        SbatchReading.Component job = SbatchReading.read(
                        text, "job.sh", List.of("-c4"), Map.of("SBATCH_PARTITION", "b"))
                .components()
                .get(0);
        OptionOrigin.Directive mem =
                (OptionOrigin.Directive) job.option("mem").orElseThrow().origin();
        assertThat(mem.line()).isEqualTo(2);
        assertThat(text.substring(mem.start(), mem.end())).isEqualTo("--mem='4G'");
        assertThat(text.substring(mem.valueStart(), mem.end())).isEqualTo("'4G'");
        assertThat(job.option("partition"))
                .contains(new GivenOption(
                        new SlurmOption("partition", "b"), new OptionOrigin.Environment("SBATCH_PARTITION")));
        assertThat(job.option("cpus-per-task"))
                .contains(new GivenOption(new SlurmOption("cpus-per-task", "4"), new OptionOrigin.Arguments()));
    }

    @Test
    void fillsInTheDefaultName() {
        assertThat(request("").name()).isEqualTo("job.sh");
        assertThat(SbatchReading.read(null, "", List.of("--wrap", "true"), Map.of())
                        .components()
                        .get(0)
                        .request()
                        .name())
                .isEqualTo("wrap");
        assertThat(SbatchReading.read(null, "", List.of(), Map.of())
                        .components()
                        .get(0)
                        .request()
                        .name())
                .isEqualTo("sbatch");
        assertThat(SubmitCommandLine.parse("salloc", List.of("-N1")).defaultJobName())
                .isEqualTo("interactive");
    }

    @Test
    void acceptsOptionsOfLaterReleasesAndPlugins() {
        assertThat(request(
                                "#SBATCH --container-image ubuntu --site-thing on --segment=2\n#SBATCH --tres-per-task=cpu=3 -N 2-8:2")
                        .cpusPerTask())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
            --mem=1.5G ~ --mem takes a whole number with K, M, G or T, not 1.5G
            --time=$T ~ sbatch does not expand variables
            --ntask-per-node=2 ~ --ntasks-per-node is meant
            --cpus=2 ~ short for several options
            --mpi=pmix ~ an option of srun
            –mem=4G ~ typographic dash
            -J 'a ~ never closed
            -J ~ --job-name has no value
            --mem=1G --mem-per-cpu=1G ~ cannot both be given
            """)
    void namesTheCauseAndTheLine(String directive, String cause) {
        assertThat(read("\n#SBATCH " + directive).problems()).singleElement().satisfies(problem -> {
            assertThat(problem.cause()).contains(cause);
            assertThat(problem.line()).isEqualTo(3);
        });
    }

    @Test
    void causesQuoteNoFreeText() {
        assertThat(read("#SBATCH --export=A=1, TOKEN=hunter2\n#SBATCH --time=hunter2")
                        .problems())
                .hasSize(2)
                .noneMatch(problem -> problem.cause().contains("hunter2"));
    }

    @Test
    void splitsACommandLine() {
        SubmitCommandLine command = SubmitCommandLine.parse(
                "/bin/srun", List.of("-ul", "--cpu-bind", "cores", "-n2", ":", "-n", "3", "fit", "-n", "9"));
        assertThat(command.components().toString())
                .isEqualTo("[[--unbuffered, --label, --cpu-bind=cores, --ntasks=2], [--ntasks=3]]");
        assertThat(command.command()).isEqualTo("fit");
        assertThat(command.arguments()).containsExactly("-n", "9");
        assertThat(SubmitCommandLine.parse("sbatch", List.of("-D", "run", "job.sh"))
                        .scriptPath("/w"))
                .contains("/w/run/job.sh");
        assertThat(SubmitCommandLine.parse("sbatch", List.of("-D", "run", "./job.sh"))
                        .scriptPath("/w"))
                .contains("/w/job.sh");
    }
}
