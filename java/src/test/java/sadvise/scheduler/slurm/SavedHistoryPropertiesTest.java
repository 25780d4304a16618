package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Memory;

class SavedHistoryPropertiesTest {
    private static final List<String> COLUMNS =
            List.of("JobID", "JobName", "State", "Start", "ElapsedRaw", "NTasks", "AllocTRES", "MaxRSS");

    /** A job whose steps run in turn, a minute each, with these peaks for each task. */
    record Job(String name, int tasks, List<Integer> peaksMib) {}

    @Provide
    Arbitrary<List<Job>> jobs() {
        Arbitrary<String> names = Arbitraries.strings()
                .withChars("ab7|,; é'#-")
                .ofMinLength(1)
                .ofMaxLength(12)
                .map(name -> "j" + name + "x");
        return Combinators.combine(
                        names,
                        Arbitraries.integers().between(1, 64),
                        Arbitraries.integers()
                                .between(1, 9000)
                                .list()
                                .ofMinSize(1)
                                .ofMaxSize(4))
                .as(Job::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> delimiters() {
        return Arbitraries.of("|", ";", "\t", "|#", "\u001f", "@@");
    }

    @Property(seed = "20250203", tries = 300)
    void anyOrderOfRowsAndColumnsGivesTheJobs(
            @ForAll("jobs") List<Job> jobs,
            @ForAll("delimiters") String delimiter,
            @ForAll long seed,
            @ForAll boolean quoted)
            throws InputException {
        Random random = new Random(seed);
        List<List<String>> rows = rows(jobs);
        Collections.shuffle(rows, random);
        rows.add(0, COLUMNS);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, COLUMNS.size()).boxed().toList());
        Collections.shuffle(order, random);
        Saved saved = Saved.read(rows.stream()
                .map(row -> order.stream()
                        .map(row::get)
                        .map(cell -> quoted ? '"' + cell + '"' : cell)
                        .collect(Collectors.joining(delimiter, "", "\n")))
                .collect(Collectors.joining()));

        assertThat(saved.summary().firstProblem()).isEmpty();
        assertThat(saved.runs()).hasSameSizeAs(jobs).allSatisfy(run -> {
            Job job = jobs.get(Integer.parseInt(run.id()) - 1);
            assertThat(run.name()).isEqualTo(job.name());
            assertThat(run.usage().peak())
                    .isEqualTo(Memory.ofMib((long) job.tasks() * Collections.max(job.peaksMib())));
        });
    }

    @Property(seed = "20250204", tries = 300)
    void aDamagedRowHarmsNoOtherJob(@ForAll("jobs") List<Job> jobs, @ForAll long seed) throws InputException {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(
                rows(jobs).stream().map(row -> String.join("|", row)).toList());
        String header = String.join("|", COLUMNS) + "\n";
        List<Run> whole = Saved.read(header + String.join("\n", lines) + "\n").runs();
        String other = "999|other|COMPLETED|2025-01-01T00:00:00|60||cpu=1|";
        lines.add(random.nextInt(lines.size() + 1), other.substring(0, 1 + random.nextInt(other.length() - 1)));

        Saved saved = Saved.read(header + String.join("\n", lines) + "\n");
        assertThat(saved.runs()).isEqualTo(whole);
        assertThat(saved.summary().skipped()).isEqualTo(1);
    }

    @Property(seed = "20250205", tries = 1000)
    void anyChangedBytesAreReadOrRefused(@ForAll("jobs") List<Job> jobs, @ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = (String.join("|", COLUMNS) + "\n"
                        + rows(jobs).stream()
                                .map(row -> String.join("|", row) + "\n")
                                .collect(Collectors.joining()))
                .getBytes(UTF_8);
        for (int i = random.nextInt(12); i >= 0; i--) {
            bytes[random.nextInt(bytes.length)] = (byte) "|\n\"9.:-+KT ,_[".charAt(random.nextInt(14));
        }
        SavedHistoryFuzzer.fuzzerTestOneInput(bytes);
    }

    private static List<List<String>> rows(List<Job> jobs) {
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < jobs.size(); i++) {
            Job job = jobs.get(i);
            String id = Integer.toString(i + 1);
            rows.add(
                    List.of(id, job.name(), "COMPLETED", "2025-01-01T00:00:00", "600", "", "cpu=64,mem=2T,node=1", ""));
            for (int step = 0; step < job.peaksMib().size(); step++) {
                rows.add(List.of(
                        id + "." + step,
                        "solve",
                        "COMPLETED",
                        "2025-01-01T00:0" + step + ":00",
                        "60",
                        Integer.toString(job.tasks()),
                        "cpu=64,node=1",
                        job.peaksMib().get(step) * 1024 + "K"));
            }
        }
        return rows;
    }
}
