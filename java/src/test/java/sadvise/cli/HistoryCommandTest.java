package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.config.ProfileFile;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.rule.profile.Profile;

class HistoryCommandTest {
    private static final String HOSTILE = "=cmd() $(touch pwned) `touch pwned` '\"\033[2J, x";

    @TempDir
    Path home;

    private SavedPast past;

    @BeforeEach
    void fill() {
        past = new SavedPast(home)
                .ran(12, "erin", "align.sh", "compute", "COMPLETED", 16, 4, 100, 10)
                .ran(3, "erin", "tidy", "short", "COMPLETED", 2, 2, 10, 8)
                .ran(1, "erin", "assemble", "compute", "OUT_OF_MEMORY", 4, 4, 20, 20);
    }

    @Test
    void sumsEachKindAsWorkedByHand() throws IOException {
        List<JsonNode> kinds = json(past.sadvise("history", "--format", "json"));
        assertThat(kinds).extracting(kind -> kind.get("name").asText()).containsExactly("align.sh", "tidy", "assemble");
        JsonNode align = kinds.get(0);
        assertThat(align.get("runs").asInt()).isEqualTo(12);
        assertThat(align.get("mem_requested_mb").asInt()).isEqualTo(100 * 1024);
        assertThat(align.get("mem_peak_mb").asInt()).isEqualTo(10 * 1024);
        assertThat(align.get("cpu_efficiency").asDouble()).isEqualTo(0.25);
        assertThat(align.get("idle_cpu_hours").asDouble()).isEqualTo(12 * 12);
        assertThat(align.get("unused_mem_gib_hours").asDouble()).isEqualTo(12 * 90);
        assertThat(align.get("unused_time_cpu_hours").asDouble()).isEqualTo(12 * 9 * 16);
        assertThat(kinds.get(2).get("oom_kills").asInt()).isEqualTo(1);
        assertThat(kinds.get(2).at("/suggest/mem").asText()).isEqualTo("40G");
        assertThat(kinds.stream()
                        .mapToDouble(kind -> kind.get("waste_share").asDouble())
                        .sum())
                .isBetween(0.999, 1.001);
    }

    @Test
    void suggestsWhatCheckDoesEvenWhenFiltered() throws IOException {
        Path script =
                past.write("align.sh", "#!/bin/bash\n#SBATCH --mem=100G --time=10:00:00 --cpus-per-task=16\n./align\n");
        String history = past.text().replace("/home/erin", home.toString());
        Map<String, String> checked = new HashMap<>();
        new ObjectMapper()
                .readTree(past.sadvise(100, history, "check", "--format", "json", script.toString())
                        .out())
                .get("findings")
                .forEach(finding -> checked.putAll(options(finding.get("suggest"))));
        assertThat(checked).containsKeys("mem", "time", "cpus-per-task");
        assertThat(options(json(past.sadvise(100, history, "history", "--format", "json", "--since", "2025-03-12"))
                        .get(0)
                        .get("suggest")))
                .isEqualTo(checked);
    }

    @Test
    void leavesOutRulesThatTheUserMuted() throws IOException {
        past.write(".config/sadvise/config.toml", "[[job]]\nname = \"align*\"\nmute = [\"time-over\", \"cpu-idle\"]\n");
        assertThat(options(
                        json(past.sadvise("history", "--format", "json")).get(0).get("suggest")))
                .containsOnlyKeys("mem");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--since 2025-03-03|align.sh 10, tidy 1",
                "--until 2025-03-02|align.sh 2, assemble 1, tidy 2",
                "--name a*e|assemble 1",
                "--name t?dy|tidy 3",
                "--name tidy --name align.sh|align.sh 12, tidy 3",
                "--state oom,timeout|assemble 1",
                "--partition short|tidy 3"
            })
    void filters(String words, String expected) throws IOException {
        assertThat(json(past.sadvise(("history --format json " + words).split(" ", -1))).stream()
                        .map(kind -> kind.get("name").asText() + " " + kind.get("runs"))
                        .sorted()
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--since 01/02/2025|--since must be a date such as",
                "--since 2025-03-09 --until 2025-03-02|is after --until",
                "--state dead|--state must be one of",
                "--export make|--export must be sh, nextflow",
                "--export sh --format csv|give one of them",
                "--user nobody|no jobs of nobody",
                "-o /nonexistent/out.csv|there is no directory /nonexistent"
            })
    void namesWhatIsWrongWithAnOption(String words, String cause) {
        Result result = past.sadvise(("history " + words).split(" ", -1));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    @Test
    void tellsAnEmptyHistoryFromFiltersThatMatchNothing() throws IOException {
        assertThat(past.sadvise(100, SavedPast.HEADER, "history").err()).contains("the history is empty");
        assertThat(past.sadvise("history", "--name", "none").err())
                .contains("no job matches --name none; the history has 16 jobs");
        Path kept = past.write("config.sh", "KEPT=1");
        assertThat(past.sadvise(100, SavedPast.HEADER, "history", "--export", "sh", "-o", kept.toString())
                        .status())
                .isEqualTo(2);
        assertThat(kept).hasContent("KEPT=1");
    }

    @Test
    void aDashIsStandardOutput() {
        assertThat(past.sadvise("history", "--export", "sh", "-o", "-").ok()).contains("JOB_ASSEMBLE_MEM");
    }

    @Test
    void neverWritesOverItsInput() {
        Path history = home.resolve("history.txt");
        assertThat(past.sadvise("history", "-o", history.toString()).err()).contains("is also read as input");
        assertThat(history).hasContent(past.text());
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 60, 80, 200})
    void fitsTheTerminal(int columns) {
        past.ran(2, "erin", "nf-" + "LONG_".repeat(30) + "END", "compute", "COMPLETED", 1, 1, 2, 1);
        String text = past.sadvise(columns, past.text(), "history").ok();
        assertThat(text.lines()).allMatch(line -> line.length() <= columns);
        assertThat(text).contains("LONG_END", "10G/100G", "1:00:00/10:00:00", "4/16", "1 mem", "--mem=40G");
    }

    @Test
    void readsTheSameAfterASpreadsheet() {
        String saved = "\uFEFFMy jobs\r\n\r\n"
                + past.text()
                        .replace(SavedPast.HEADER, SavedPast.HEADER.toLowerCase(Locale.ROOT))
                        .lines()
                        .map(row -> "\"" + row.replace("|", "\";\"") + "\"\r\n")
                        .collect(Collectors.joining())
                + ";;;\r\n";
        assertThat(past.sadvise(100, saved, "history", "--format", "csv").ok())
                .isEqualTo(past.sadvise("history", "--format", "csv").ok());
    }

    @Test
    void keepsAHostileNameAsText() throws IOException {
        past.ran(3, "erin", HOSTILE, "compute", "COMPLETED", 1, 1, 2, 1);
        assertThat(past.sadvise("history").ok()).contains("\\x1b[").doesNotContain("\033");
        assertThat(past.sadvise("history", "--format", "csv").ok())
                .contains("\n\"'=cmd() $(touch pwned)")
                .doesNotContain("\033", ",-", "\"-");
        assertThat(json(past.sadvise("history", "--format", "json")))
                .anyMatch(kind -> kind.get("name").asText().startsWith("=cmd() $(touch pwned)"));
        for (String form : List.of("nextflow", "snakemake")) {
            assertThat(past.sadvise("history", "--export", form).ok())
                    .contains("pwned")
                    .doesNotContain("$", "`", "\033");
        }
        past.write("config.sh", past.sadvise("history", "--export", "sh").ok());
        assertThat(Shell.run(home, Map.of("PATH", System.getenv("PATH")), "sh -ec '. ./config.sh; set' | grep PWNED")
                        .ok())
                .contains("_MEM='2G'");
        assertThat(home.resolve("pwned")).doesNotExist();
    }

    @Test
    void exportsAShellFileWithTheWholeRequest() {
        past.sadvise("history", "--export", "sh", "-o", home + "/config.sh").ok();
        assertThat(Shell.run(home, Map.of(), ". ./config.sh; echo $JOB_ASSEMBLE_MEM $JOB_ASSEMBLE_OPTIONS")
                        .ok())
                .isEqualTo("40G --nodes=1 --cpus-per-task=4 --mem=40G --time=10:00:00");
    }

    @Test
    void exportsEachEnginesOwnSteps() {
        past.ran(1, "erin", "nf-RNA_STAR_(s1)", "compute", "OUT_OF_MEMORY", 4, 4, 20, 20)
                .ran(1, "erin", "snakejob.bwa_map.7.sh", "compute", "OUT_OF_MEMORY", 2, 2, 3, 3);
        assertThat(past.sadvise("history", "--export", "nextflow").out()).endsWith("""
                process {
                    withName: 'RNA[_:]STAR' {
                        memory = { task.attempt == 1 ? 40.GB : 80.GB }
                        time = { task.attempt == 1 ? 10.h : 20.h }
                    }
                }
                """);
        Result snakemake = past.sadvise("history", "--export", "snakemake");
        assertThat(snakemake.out()).contains("\"bwa_map\": {\"mem_mb\": (6144, 12288), \"runtime\": (600, 1200)},");
        assertThat(snakemake.err()).contains("exported 1 of 5 kinds");
    }

    @Test
    void exportsAProfileWithNothingPersonal() throws InputException {
        String text = past.sadvise("history", "--export", "profile").ok();
        assertThat(text).doesNotContain("erin", "align", "tidy", "/home", "compute", "2025-", "\"7001");
        assertThat(ProfileFile.parse("lab.toml", text).jobs())
                .extracting(Profile.Job::peak)
                .containsExactly(Memory.ofGib(10), Memory.ofGib(8));
    }

    private static List<JsonNode> json(Result result) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(result.ok())
                .readAll();
    }

    private static Map<String, String> options(JsonNode suggest) {
        return suggest.properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, option -> option.getValue().asText()));
    }
}
