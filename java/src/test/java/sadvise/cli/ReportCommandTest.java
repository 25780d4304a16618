package sadvise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.analysis.history.AdviceUptake;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.HistoryReport;
import sadvise.analysis.history.UsageTotals;
import sadvise.analysis.history.UserSummary;
import sadvise.analysis.replay.Replay;
import sadvise.cluster.Cluster;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.lab.Browser;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.render.html.ReportPage;
import sadvise.scheduler.slurm.SavedHistory;

class ReportCommandTest {
    private static final String HOSTILE = "</script><img src=x onerror=\"document.title='pwned'\">{{title}}&amp;";

    private static Browser browser;

    @TempDir
    Path home;

    private SavedPast past;
    private Path page;

    @BeforeAll
    static void start() {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @BeforeEach
    void fill() {
        page = home.resolve("report.html");
        past = new SavedPast(home)
                .ran(12, "erin", "align.sh", "compute", "COMPLETED", 16, 4, 128, 10)
                .ran(2, "erin", "solve", "compute", "COMPLETED", 2, 2, 9, 8)
                .ran(2, "erin", "solve", "compute", "COMPLETED", 8, 2, 9, 8)
                .ran(3, "erin", HOSTILE, "compute", "COMPLETED", 1, 1, 20, 1)
                .ran(2, "finn", "assemble", "big", "OUT_OF_MEMORY", 4, 4, 200, 200);
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 1400})
    void drawsEveryChartOfflineWithinTheWindow(int width) throws IOException {
        open(width, "--site");
        assertThat(browser.texts("h2"))
                .containsExactly(
                        "Asked against used",
                        "Waste by kind of job",
                        "Waste by user",
                        "Waste by account",
                        "Waste by partition",
                        "Memory tiers",
                        "Scaling",
                        "How advice would have fared");
        assertThat(browser.all("canvas"))
                .hasSize(11)
                .allMatch(canvas -> canvas.getDomAttribute("aria-label").matches(".+, in .+\\. .+"));
        assertThat(browser.all("figure details table")).hasSize(11);
        assertThat(
                        browser.evaluate(
                                "[...document.querySelectorAll('canvas')].every(c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean))"))
                .isEqualTo(true);
        assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests())
                .filteredOn(address -> !address.startsWith("data:"))
                .containsExactly(page.toUri().toString());
    }

    @Test
    void theBrowserWouldShowARequestOrAnError() throws IOException {
        browser.open(past.write("bad.html", "<img src=missing.png><script>nothing()</script>"), 800);
        assertThat(browser.requests()).anyMatch(address -> address.endsWith("missing.png"));
        assertThat(browser.console()).anyMatch(line -> line.contains("nothing is not defined"));
    }

    @Test
    void showsOneUsersFiguresAndKeepsNamesAsText() {
        open(1400, "--user", "erin");
        assertThat(browser.texts("#kinds .grid td:first-child"))
                .containsExactlyInAnyOrder("align.sh", "solve", HOSTILE);
        assertThat(browser.all("img")).isEmpty();
        assertThat(browser.evaluate("document.title")).isEqualTo("Jobs of erin on example · sadvise");
        assertThat(browser.texts("#time figcaption").get(0)).contains("155 of 1,632 GiB-hours");
        assertThat(browser.texts("#tiers figure td").subList(0, 9))
                .containsExactly("60G", "7", "19", "120G", "0", "0", "180G", "12", "0");
        assertThat(browser.texts("#scaling figcaption")).containsExactly("solve Gains little past 2 CPUs.");
        assertThat(browser.texts("#advice .lead").get(0)).startsWith("This is a replay");
        assertThat(browser.texts("body").get(0)).doesNotContain("finn").contains("The MIT License", "Jukka Kurkela");
    }

    @Test
    void sortsByValueAndNotByText() {
        open(1400, "--user", "erin");
        String memoryAsked = "#kinds .grid td:nth-child(4)";
        browser.all("#kinds .grid th button").get(3).click();
        assertThat(browser.texts(memoryAsked)).containsExactly("128G", "20G", "9G");
        browser.all("#kinds .grid th button").get(3).click();
        assertThat(browser.texts(memoryAsked)).containsExactly("9G", "20G", "128G");
        browser.all("#kinds .grid th button").get(0).click();
        assertThat(browser.texts("#kinds .grid td:first-child")).containsExactly(HOSTILE, "align.sh", "solve");
    }

    @Test
    void saysWhatAThinHistoryCannotShow() {
        past.sadvise(100, "JobID|State|Elapsed\n1|COMPLETED|00:10:00\n", "report", "--site", "-o", page.toString())
                .ok();
        browser.open(page, 1400);
        assertThat(browser.texts(".tiles b")).containsExactly("1", "unknown", "unknown", "unknown", "0");
        assertThat(browser.texts("#account .lead")).containsExactly("The history does not give each job's account.");
        assertThat(browser.console()).isEmpty();
    }

    @Test
    void showsRecordedAdviceInPlaceOfAReplay() throws InputException {
        List<Run> runs = new ArrayList<>();
        SavedHistory.readJobs(
                "history.txt", new ByteArrayInputStream(past.text().getBytes(UTF_8)), null, job -> runs.add(job.run()));
        BadCut kill = new BadCut("t", "7001", Instant.parse("2025-03-02T00:00:00Z"), Resource.MEMORY, true, 2048, 8192);
        FamilySummary kind = new FamilySummary(
                "solve",
                runs,
                UsageTotals.NONE,
                Submission.of(
                        User.named("erin"), Instant.EPOCH, Request.builder().build()),
                true,
                List.of());
        past.write(
                "report.html",
                new ReportPage(new HistoryReport(
                                List.of(new UserSummary(
                                        "erin",
                                        List.of(kind),
                                        new AdviceUptake(1, 2, 3, 4, List.of(kill)),
                                        new Replay(List.of(), Map.of(), Map.of(), List.of()))),
                                true,
                                Cluster.UNKNOWN,
                                "",
                                List.of(),
                                Instant.EPOCH,
                                ZoneOffset.UTC))
                        .html());
        browser.open(page, 1400);
        assertThat(browser.texts("#advice .grid td")).containsExactly("erin", "10", "1", "2", "3", "1");
        assertThat(browser.texts("#kills td"))
                .containsExactly("2025-03-02", "erin", "7001", "memory", "8G", "2G", "applied");
        assertThat(browser.console()).isEmpty();
    }

    @Test
    void writesNothingForAnEmptyHistory() {
        for (String whose : List.of("--site", "--user=erin")) {
            Result result = past.sadvise(100, SavedPast.HEADER, "report", whose, "-o", page.toString());
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("the history is empty");
        }
        assertThat(page).doesNotExist();
    }

    @Test
    void readsARealSlurmsAccounting() {
        try (Login login = PrivateSlurm.shared().login()) {
            String id = login.run("sbatch --parsable -J reported --mem=50M --time=7 --wrap 'sleep 1'")
                    .ok();
            login.awaitEnd(id);
            assertThat(InProcess.as(login)
                            .run("history", "--name", "reported", "--format", "json")
                            .ok())
                    .contains(
                            "\"runs\":1,",
                            "\"mem_requested_mb\":50,",
                            "\"time_requested_s\":420,",
                            "\"last_job_id\":\"" + id + "\"");
            InProcess.as(login)
                    .run("report", "--site", "--name", "reported", "-o", page.toString())
                    .ok();
            browser.open(page, 1400);
            assertThat(browser.texts("#kinds .grid td")).startsWith("reported", System.getProperty("user.name"), "1");
        }
    }

    private void open(int width, String... words) {
        past.sadvise(Stream.concat(Stream.of("report", "-o", page.toString()), Stream.of(words))
                        .toArray(String[]::new))
                .ok();
        browser.open(page, width);
    }
}
