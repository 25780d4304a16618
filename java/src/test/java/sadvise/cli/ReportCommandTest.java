package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.job.Memory;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** The report's figures, as CSV and JSON. */
class ReportCommandTest {
    @TempDir
    Path home;

    private SavedPast past;

    @BeforeEach
    void fill() {
        past = new SavedPast(home)
                .ran(30, "erin", "align.sh", "compute", "COMPLETED", 1, 1, 100, 2)
                .ran(2, "finn", "=cmd()", "big", "OUT_OF_MEMORY", 4, 4, 20, 20);
    }

    @Test
    void everyTableAddsUpToTheSameTotals() {
        JsonNode tables = tables(past.text(), "--site");

        assertThat(tables.at("/total/0/cpu_hours").asDouble()).isEqualTo(38);
        for (String table : List.of("accounts", "users", "members", "partitions", "jobs")) {
            for (String field : List.of("runs", "cpu_hours", "gain_mem_gib_hours", "gain_time_cpu_hours")) {
                assertThat(StreamSupport.stream(tables.get(table).spliterator(), false)
                                .mapToDouble(row -> row.get(field).asDouble())
                                .sum())
                        .as(table + " " + field)
                        .isCloseTo(tables.at("/total/0/" + field).asDouble(), within(0.01));
            }
        }
    }

    @Test
    void aGainIsWhatTheSuggestionWouldHaveFreedOrTheKillsThatItAnswers() {
        JsonNode align = tables(past.text(), "--user", "erin").at("/jobs/0");
        JsonNode killed = tables(past.text(), "--user", "finn").at("/jobs/0");

        double suggestedGib = Memory.parseOption(align.at("/suggest/mem").asText())
                        .orElseThrow()
                        .mib()
                / 1024.0;
        assertThat(align.get("gain_mem_gib_hours").asDouble()).isCloseTo(30 * (100 - suggestedGib), within(0.01));
        assertThat(killed.get("gain_mem_gib_hours").asDouble()).isZero();
        assertThat(killed.get("kills_at_request").asInt()).isEqualTo(2);
        assertThat(killed.get("reason").asText())
                .startsWith("Memory: 20G asked; ")
                .contains("killed");
    }

    @Test
    void replaysOnlyAHeavyUsersLatestJobsButCountsThemAll() {
        past.ran(2_100, "gus", "many", "compute", "COMPLETED", 1, 1, 2, 1);

        JsonNode tables = tables(past.text(), "--user", "gus");

        assertThat(tables.at("/total/0/runs").asInt()).isEqualTo(2_100);
        assertThat(tables.at("/replay/0/jobs").asInt()).isEqualTo(2_000);
    }

    @Test
    void countsGpuHours() {
        String history = "JobID|User|State|Elapsed|AllocCPUS|AllocTRES\n1|erin|COMPLETED|01:30:00|8|cpu=8,gres/gpu=4\n";

        assertThat(tables(history, "--site").at("/users/0/gpu_hours").asDouble())
                .isEqualTo(6);
    }

    @Test
    void anAccountCoversItsUsersAndNamesNoOthers() {
        assertThat(past.sadvise("report", "--account", "FINN-lab", "--table", "users")
                        .ok()
                        .lines())
                .hasSize(2)
                .last()
                .asString()
                .startsWith("finn,2,2,0,1,8,");
        assertThat(past.sadvise("report", "--account", "finn-lab", "-o", "-").ok())
                .contains("Jobs of account finn-lab")
                .doesNotContain("erin\"");
        assertThat(past.sadvise("report", "--account", "nobody").err()).contains("no job matches --account nobody");
    }

    @Test
    void aFilesEndingChoosesTheFormatAndNamesStayText() {
        Path file = home.resolve("jobs.CSV");

        past.sadvise("report", "--site", "-o", file.toString()).ok();

        assertThat(file).content().startsWith("name,runs,").contains("\n'=cmd(),2,");
        assertThat(past.sadvise("report", "--site", "--format", "html", "--table", "users")
                        .err())
                .contains("--table needs");
    }

    @Test
    void keepsTheJobsOwnKindOfMemoryOption() {
        String perCpu = "--mem-per-cpu=5G";
        String history = new SavedPast(home)
                .ran(2, "ana", "a.sh", "compute", "OUT_OF_MEMORY", 4, 4, 20, 20)
                .text();
        past.write("a.sh", "#!/bin/sh\n#SBATCH -n 4 " + perCpu + "\nwork\n");

        assertThat(List.of(
                        history.replace("sbatch a.sh", "sbatch " + perCpu + " a.sh"),
                        history.replace("|1|20G|", "|1|5Gc|"),
                        history.replace("/home/ana", home.toString())))
                .allSatisfy(
                        known -> assertThat(tables(known).at("/jobs/0/suggest").fieldNames())
                                .toIterable()
                                .containsExactly("mem-per-cpu"));
        assertThat(past.sadvise(100, history, "report", "-o", "-").ok())
                .contains("--mem=", "if it has --mem-per-cpu, set that to");
    }

    @Test
    void saysWhyAKindHasNoSuggestion() {
        String history = new SavedPast(home)
                .ran(1, "ana", "tight", "compute", "TIMEOUT", 1, 1, 4, 3)
                .text()
                .replace("TIMEOUT", "COMPLETED")
                .replace("10:00:00", "01:30:00");

        assertThat(tables(history).at("/jobs/0/reason").asText())
                .isEqualTo("No cut: runs have needed much of what it asks for.");
        assertThat(tables(history.replace("tight", "bash")).at("/jobs/0/reason").asText())
                .contains("interactive sessions");
        String fixedWidth = """
                JobID           JobName      State
                ------------ ---------- ----------
                71           align_sam+  COMPLETED
                """;
        assertThat(tables(fixedWidth).at("/jobs/0/reason").asText()).contains("cut this name short", "sacct -P");
    }

    @Test
    void aSuggestionBelowTheRowsPeakHasItsReasonInHistoryToo() {
        String history = new SavedPast(home)
                .ran(1, "ana", "a.sh", "compute", "COMPLETED", 1, 1, 100, 90)
                .ran(1, "ana", "a.sh", "compute", "OUT_OF_MEMORY", 1, 1, 4, 4)
                .text();
        String reason = "1 run with another request needed more than the suggested";

        assertThat(tables(history).at("/jobs/0/reason").asText()).contains(reason, "(job 7001)");
        assertThat(past.sadvise(200, history, "history").ok()).contains("90G/4G", reason);
    }

    @Test
    void writesNothingForAnEmptyHistory() {
        Path page = home.resolve("report.html");
        for (String whose : List.of("--site", "--user=erin")) {
            Result result = past.sadvise(100, SavedPast.HEADER, "report", whose, "-o", page.toString());

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("the history is empty");
        }
        assertThat(page).doesNotExist();
    }

    private JsonNode tables(String history, String... words) {
        return InProcess.json(past.sadvise(
                100,
                history,
                Stream.concat(Stream.of("report", "--format", "json"), Stream.of(words))
                        .toArray(String[]::new)));
    }
}
