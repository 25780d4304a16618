package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.InProcess;

/** The replay command, on logs that the tests write. */
class EstimateReplayTest {
    @TempDir
    Path home;

    private InProcess sadvise() {
        return InProcess.offline(home);
    }

    /** Ten daily runs of each of two users, with the given columns. */
    private String log(String... columns) throws IOException {
        StringBuilder text = new StringBuilder(String.join("|", columns) + "\n");
        for (int id = 20; id > 0; id--) {
            String day = "2025-03-" + (10 + (id - 1) / 2);
            Map<String, String> row = Map.of(
                    "JobID",
                    Integer.toString(id),
                    "User",
                    id % 2 == 0 ? "ana" : "ben",
                    "JobName",
                    "align",
                    "State",
                    "COMPLETED",
                    "Submit",
                    day + "T08:00:00",
                    "End",
                    day + "T09:00:00",
                    "Elapsed",
                    "01:00:00",
                    "Timelimit",
                    "1-00:00:00",
                    "ReqMem",
                    "64G",
                    "MaxRSS",
                    "2G");
            text.append(Stream.of(columns).map(row::get).collect(Collectors.joining("|")))
                    .append('\n');
        }
        return Files.writeString(home.resolve("jobs.txt"), text).toString();
    }

    private String fullLog() throws IOException {
        return log("JobID", "User", "JobName", "State", "Submit", "End", "Elapsed", "Timelimit", "ReqMem", "MaxRSS");
    }

    @Test
    void reportsOnTheSiteAndWritesEachDecision() throws IOException {
        Path decisions = home.resolve("out.tsv");
        assertThat(sadvise()
                        .run("replay", fullLog(), "--decisions", decisions.toString())
                        .ok())
                .contains("20 jobs of 2 users", "cut     18 of 20 jobs", "killed  0 of those", "ana", "ben");
        assertThat(Files.readAllLines(decisions))
                .hasSize(21)
                .startsWith("JobID\tmem_mb\ttime_min", "2\t\t")
                .contains("20\t7168\t150");
    }

    @Test
    void showsStatedAgainstObservedRiskAndWritesPlannedTimes() throws IOException {
        JsonNode bands = InProcess.json(sadvise().run("replay", fullLog(), "--format", "json"))
                .at("/risk/memory");
        assertThat(bands.findValues("cut").stream().mapToInt(JsonNode::asInt).sum())
                .isEqualTo(18);
        Path decisions = home.resolve("out.tsv");
        assertThat(sadvise()
                        .run("replay", fullLog(), "--soft-time", "--decisions", decisions.toString())
                        .ok())
                .contains("stated risk", "planned 18 of 20 jobs", "outran  0 of those")
                .doesNotContain("time-over");
        assertThat(Files.readAllLines(decisions)).contains("2\t\t", "20\t7168\t147");
        assertThat(sadvise().refusal("fit-risk", fullLog())).contains("too little to fit on");
    }

    @Test
    void replaysOneUserAndMoreCautionSavesLess() throws IOException {
        JsonNode normal = InProcess.json(sadvise().run("replay", fullLog(), "--user", "ben", "--format", "json"));
        JsonNode highest = InProcess.json(
                sadvise().run("replay", fullLog(), "--user", "ben", "--format", "json", "--caution", "highest"));
        assertThat(normal.get("jobs").asInt()).isEqualTo(10);
        assertThat(highest.at("/memory/saved_gb_hours").asDouble())
                .isPositive()
                .isLessThan(normal.at("/memory/saved_gb_hours").asDouble());
    }

    @Test
    void aLogIsReplayedForWhatItHasAndDamagedRowsAreCounted() throws IOException {
        String file = log("JobID", "User", "State", "Submit", "End", "Elapsed", "Timelimit");
        Files.writeString(Path.of(file), "21|ana|COMP", StandardOpenOption.APPEND);
        assertThat(sadvise().run("replay", file).ok())
                .contains("CPU-hours", "job names:", "memory requests:", "CPU time:", "skipped 1 of 21 rows")
                .doesNotContain("GB-hours");
    }

    @Test
    void refusesWhatItCannotReplayAndNamesTheCause() throws IOException {
        assertThat(sadvise().refusal("replay", log("JobID", "State", "Elapsed")))
                .contains("no Submit, Start or End");
        assertThat(sadvise().refusal("replay", fullLog(), "--user", "cy")).contains("no jobs of cy");
        assertThat(sadvise().refusal("replay", fullLog(), "--decisions", fullLog()))
                .contains("also read as input");
        assertThat(sadvise().refusal("replay", home + "/none.txt")).contains("none.txt");
    }

    @Test
    void aSavedLogIsNotHeldToTheClusterAtHandByHistoryOrByTheSiteReport() throws IOException {
        String log =
                log("JobID", "User", "JobName", "State", "Submit", "End", "Elapsed", "Timelimit", "ReqMem", "MaxRSS");
        Path nodes =
                Files.writeString(home.resolve("nodes.txt"), "PARTITION CPUS MEMORY TIMELIMIT\nmain* 4 1000 30:00\n");
        Files.writeString(home.resolve("site.toml"), "cluster = \"" + nodes + "\"\n");
        assertThat(sadvise()
                        .run("history", "--history", log, "--user", "ana", "--format", "json")
                        .ok())
                .contains("mem-over")
                .doesNotContain("request-unfit");
        JsonNode replay = InProcess.json(sadvise().run("replay", log, "--format", "json"));
        JsonNode rows = InProcess.json(
                        sadvise().run("report", "--site", "--history", log, "--format", "json", "-o", "-"))
                .get("replay");
        for (String resource : List.of("memory", "time")) {
            for (String figure : List.of("cut", "killed")) {
                assertThat(rows.valueStream()
                                .filter(row -> row.get("resource").asText().equals(resource))
                                .mapToLong(row -> row.get(figure).asLong())
                                .sum())
                        .as(resource + " " + figure)
                        .isEqualTo(replay.get(resource).get(figure).asLong());
            }
        }
        assertThat(replay.at("/memory/cut").asLong()).isPositive();
    }
}
