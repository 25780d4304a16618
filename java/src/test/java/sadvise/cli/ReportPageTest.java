package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import sadvise.job.Memory;
import sadvise.lab.Browser;
import sadvise.lab.InProcess;
import sadvise.lab.Shell;
import sadvise.render.text.NumberText;

/** The report's page in a real browser. */
class ReportPageTest {
    private static final String HOSTILE = "</script><!--<img src=x onerror=\"document.title='pwned'\">{{title}}&amp;";
    private static final String NAMES = "#jobs td:first-child button";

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
                .ran(30, "erin", "align.sh", "compute", "COMPLETED", 16, 4, 128, 10)
                .ran(2, "erin", "solve", "compute", "COMPLETED", 2, 2, 9, 8)
                .ran(2, "erin", "solve", "compute", "COMPLETED", 8, 2, 9, 8)
                .ran(3, "erin", HOSTILE, "compute", "COMPLETED", 1, 1, 20, 1)
                .ran(2, "finn", "assemble", "compute", "OUT_OF_MEMORY", 4, 4, 4, 4);
    }

    @Test
    void leadsWithTheLargestGainItsEvidenceAndAnOptionToCopy() {
        open(1280, "--user", "erin");

        assertThat(browser.texts("h2").get(0)).isEqualTo("What to change first");
        assertThat(browser.texts(".change h3").get(0)).isEqualTo("align.sh");
        assertThat(browser.texts(".change").get(0))
                .contains("128G asked; the last", "peaked at 10G", "GiB-hours freed");
        assertThat(browser.all(".change:first-of-type svg.memory circle")).hasSize(30);
        assertThat(browser.all(".change:first-of-type svg.memory line.suggested"))
                .hasSize(1);
        String options = browser.texts(".change code").get(0);
        assertThat(past.sadvise("history", "--user", "erin").ok()).contains("try " + options + "\n");

        browser.all(".change .options button").get(0).click();
        browser.all(".filter input").get(0).sendKeys(Keys.chord(Keys.CONTROL, "v"));
        assertThat(browser.all(".filter input").get(0).getDomProperty("value")).isEqualTo(options);
    }

    @ParameterizedTest
    @ValueSource(ints = {390, 1000, 1280})
    void fitsTheWindowWithEverySuggestionWholeAndNeedsNoNetwork(int width) throws IOException {
        open(width, "--site");
        browser.all(NAMES).forEach(name -> name.sendKeys(Keys.ENTER));

        assertThat(browser.all("#jobs .evidence")).hasSize(4);
        assertThat(browser.texts("#jobs .suggestion code span")).anyMatch(option -> option.startsWith("--time="));
        assertThat(browser.evaluate("""
                [...document.querySelectorAll('main *')]
                    .filter(e => e.getBoundingClientRect().right > innerWidth
                        || (e.matches('code span, td') && e.scrollWidth > e.clientWidth + 1))
                    .map(e => e.outerHTML)""")).isEqualTo(List.of());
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
    void showsOneUsersFiguresAndKeepsNamesAsText() throws IOException {
        open(1280, "--user", "erin");

        assertThat(browser.texts(NAMES)).containsExactlyInAnyOrder("align.sh", "solve", HOSTILE);
        assertThat(browser.all("img")).isEmpty();
        assertThat(browser.evaluate("document.title")).isEqualTo("Jobs of erin on example · sadvise");
        assertThat(browser.texts("#totals li"))
                .contains("503 CPU-hours heldby 37 jobs", "9% of memory usedof 3,936 GiB-hours measured");
        assertThat(browser.texts("#tiers td").subList(0, 4)).containsExactly("up to 60G", "220", "7", "37");
        assertThat(browser.texts("#scaling figcaption")).containsExactly("solve Gains little past 2 CPUs.");
        assertThat(browser.texts("#advice p").get(0)).startsWith("This is a replay");
        assertThat(Files.readString(page)).doesNotContain("finn", "<img").contains("<h3>align.sh</h3>");
    }

    @Test
    void sortsByValueAndNotByText() {
        open(1280, "--site");

        sort("#jobs", "Memory");
        assertThat(browser.texts("#jobs td[data-title=Memory] span:first-of-type"))
                .containsExactly("10G", "8G", "4G", "1G");
        sort("#jobs", "Memory");
        assertThat(browser.texts("#jobs td[data-title=Memory] span:first-of-type"))
                .containsExactly("1G", "4G", "8G", "10G");
        sort("#jobs", "Job");
        assertThat(browser.texts(NAMES)).containsExactly(HOSTILE, "align.sh", "assemble", "solve");
        sort("#tiers", "Memory per node");
        assertThat(browser.texts("#tiers td.size")).endsWith("up to 180G", "up to 120G", "up to 60G");
    }

    @Test
    void sortsSuggestionsBySizeAndKeepsTheTopOfTheTableInView() {
        for (int gib = 1; gib <= 30; gib++) {
            past.ran(1, "gus", "step" + "x".repeat(gib), "compute", "OUT_OF_MEMORY", 1, 1, gib, gib);
        }
        open(1280, "--user", "gus");
        browser.all("#jobs .rest button").get(0).click();
        browser.evaluate("document.querySelector('#jobs tbody tr:nth-child(20)').scrollIntoView()");

        sort("#jobs", "Suggested");

        assertThat(browser.texts("#jobs .suggestion code span:first-child"))
                .extracting(option ->
                        Memory.parseOption(option.replace("--mem=", "")).orElseThrow())
                .hasSize(30)
                .isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(browser.evaluate("document.querySelector('#jobs tbody').getBoundingClientRect().top > 0"))
                .isEqualTo(true);
    }

    @Test
    void leadsFromTheSiteToAnAccountAUserAndTheirJobsHoweverManyTheSiteHas() {
        for (int user = 0; user < 600; user++) {
            past.ran(1, "user" + user, "big.sh", "compute", "COMPLETED", 32, 1, 100, 1);
        }
        open(1280, "--site");

        browser.all(".filter input").get(0).sendKeys("FINN");
        assertThat(browser.texts("#users td:first-child")).containsExactly("finn");
        follow("#accounts a", "Jobs of account finn-lab");
        assertThat(browser.texts("#users td:first-child")).containsExactly("finn");
        follow("#users a", "Jobs of finn");
        assertThat(browser.texts(NAMES)).containsExactly("assemble");
        assertThat(browser.texts("#totals li").get(0)).isEqualTo("8 CPU-hours heldby 2 jobs");
        assertThat(browser.texts("#jobs td.suggestion").get(0)).contains("--mem=", "killed");
        follow(".crumbs a", "All jobs on example");
        assertThat(browser.texts("#users .rest").get(0)).startsWith("The first 15 of 602.");
    }

    @Test
    void printsUprightWithEverySuggestionAndHeading() throws IOException {
        open(1280, "--site");
        List<String> options = browser.texts("#jobs .suggestion code span");

        Files.write(home.resolve("report.pdf"), browser.printOnA4());
        String printed = Shell.run(home, System.getenv(), "pdftotext -layout report.pdf -")
                .ok();

        assertThat(printed).contains("What to change first").doesNotContain("Copy");
        assertThat(printed.substring(printed.indexOf("Kinds of job")))
                .contains(options)
                .containsPattern("Job +Suggested +Gain +Memory +Time +CPUs +Kills");
    }

    @Test
    void writesFiguresAsTheTerminalDoes() {
        open(1280, "--site");

        for (double value : List.of(1.0, 59.0, 1023.0, 1024.0, 1100.0, 21_709.0, 86_400.0, 2_097_151.0, 3_000_000.0)) {
            assertThat(browser.evaluate("[memory, duration, amount].map(format => format(" + value + "))"))
                    .isEqualTo(List.of(NumberText.memory(value), NumberText.time(value), NumberText.amount(value)));
        }
    }

    @Test
    void saysWhatAThinHistoryAndNoSlurmCannotShow() {
        Path history = past.write("thin.txt", "JobID|State|Elapsed\n1|COMPLETED|00:10:00\n");
        InProcess.offline(home)
                .run("report", "--site", "--history", history.toString(), "-o", page.toString())
                .ok();
        browser.open(page, 1280);

        assertThat(browser.texts("main").get(0))
                .contains(
                        "No change is suggested",
                        "how much of their memory, CPUs and time limits",
                        "nodes and limits were not known")
                .doesNotContain("scontrol", "NaN", "undefined", "null");
        assertThat(browser.console()).isEmpty();
    }

    private void sort(String section, String title) {
        browser.all(section + " th button")
                .get(browser.texts(section + " th button").indexOf(title))
                .click();
    }

    private void follow(String link, String title) {
        browser.all(link).get(0).sendKeys(Keys.ENTER);
        Shell.await("the page shows " + title, () -> browser.texts("h1").equals(List.of(title)));
    }

    private void open(int width, String... words) {
        past.sadvise(Stream.concat(Stream.of("report", "-o", page.toString()), Stream.of(words))
                        .toArray(String[]::new))
                .ok();
        browser.open(page, width);
    }
}
