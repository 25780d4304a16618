package sadvise.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.InputException;
import sadvise.lab.Examples;
import sadvise.lab.ManualClock;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.StoredSite;
import sadvise.policy.AuditEvent;
import sadvise.query.HostStatus;
import sadvise.query.MailStatus;
import sadvise.query.QueryJson;
import sadvise.render.text.PrometheusText;
import sadvise.store.AuditTables;
import sadvise.store.MailTables;
import sadvise.store.Retention;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqliteFile;

/** The figures from a store, and the shipped rules, dashboard and page against them. */
class SiteMetricsTest {
    private static final Instant NOW = Examples.NOW;
    private static final Pattern METRIC = Pattern.compile("sadvise_\\w*[a-z]\\b");
    private static final Path MONITORING = Path.of("monitoring").toAbsolutePath();

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();
    private StoredSite site;

    @BeforeEach
    void open() {
        site = new StoredSite(new SqliteFile(directory), clock);
        site.write(new RunTable("").markRead("", NOW));
    }

    @AfterEach
    void close() {
        site.close();
    }

    private String metrics(StoredSite node) throws IOException, InputException {
        SiteMetrics figures = new SiteMetrics(node.services);
        figures.refreshIfDue(Cluster.UNKNOWN);
        SiteConfig config =
                SiteConfig.parse("site.toml", "[[limit]]\nname = \"big\"\nmax_cpus = 8\naction = \"cap\"\n");
        Shell.await("the store answers", () -> figures.figures(config.policy()) != null);
        Map<String, Object> fields = Map.of(
                "service",
                true,
                "started",
                NOW,
                "synced",
                NOW,
                "latency",
                Collections.nCopies(HostStatus.BOUNDS_MS.size() + 1, 1),
                "findings",
                Map.of("mem-tier", 3),
                "mail",
                new MailStatus(true, "", 1, 2, 3, MailTables.Backlog.NONE),
                "site",
                figures.figures(config.policy()));
        String healthy = """
            {"storeProblem": "", "configProblems": [], "latencySum": "PT1S", "audit": {"checkProblem": ""},
             "guard": {"time": {"problem": ""}, "memory": {"problem": ""}},""";
        return PrometheusText.of(
                QueryJson.fromLine(healthy + QueryJson.toLine(fields).substring(1), HostStatus.class), NOW);
    }

    private String everyMetric() throws IOException, InputException {
        site.write(new RunTable("")
                .put(List.of(StoredSite.run("ada", "align", 2, NOW).withPartition("a\"b\\c\nd"))));
        return metrics(site);
    }

    private Result promtool(String arguments) {
        return Shell.run(directory, System.getenv(), "promtool " + arguments + " 2>&1");
    }

    private static Set<String> named(String text) {
        return METRIC.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    @Test
    void wasteCoversEveryMeasuredRunOfTheWeekAndNamesNoUser() throws Exception {
        int runs = UserWeek.PAGE + 1;
        site.write(new RunTable("")
                .put(IntStream.range(0, runs)
                        .mapToObj(i -> StoredSite.run("ada", "align", 4, NOW))
                        .toList()));
        site.write(new RunTable("")
                .put(List.of(
                        StoredSite.run("bob", "other", 2, NOW),
                        StoredSite.run("bob", "old", 64, NOW.minus(Duration.ofDays(8))),
                        StoredSite.run("bob", "unmeasured", 64, NOW).withUsage(Usage.UNKNOWN))));
        assertThat(metrics(site).lines())
                .contains(
                        "sadvise_site_week_held_seconds{partition=\"compute\",resource=\"cpu\"} "
                                + (4 * runs + 2) * 3600,
                        "sadvise_site_week_unused_seconds{partition=\"compute\",resource=\"cpu\"} "
                                + (3 * runs + 1) * 3600,
                        "sadvise_site_week_unused_seconds{partition=\"compute\",resource=\"memory_gib\"} "
                                + 3 * (runs + 1) * 3600)
                .noneMatch(line -> line.contains("ada") || line.contains("bob") || line.contains("\"gpu\""));
    }

    @Test
    void gpusAreUnusedOnlyAboveTheirPeakAndWhereMeasured() {
        Run run = StoredSite.run("ada", "train", 1, NOW).withAllocation(new Allocation(1, 1, 4, null, null));
        assertThat(ResourceHours.of(run).gpu()).isEqualTo(new ResourceHours.Amount(0, 0));
        assertThat(ResourceHours.of(run.withUsage(new Usage(null, null, null, null, null, 100, null)))
                        .gpu())
                .isEqualTo(new ResourceHours.Amount(4, 3));
    }

    @Test
    void countsAdviceThatWasFollowedOrIgnoredAndAKill() throws Exception {
        Instant before = NOW.minus(Duration.ofDays(2));
        Instant again = NOW.minus(Duration.ofHours(1));
        List.of(
                        StoredSite.submission("ada", "align", before, 16, 4),
                        StoredSite.submission("ada", "align", again, 4, 0),
                        StoredSite.submission("ada", "polish", before, 16, 4),
                        StoredSite.submission("ada", "polish", again, 16, 4))
                .forEach(record -> site.write(new SubmissionTable("").put(record)));
        site.write(new RunTable("")
                .put(List.of(StoredSite.run("ada", "align", 1, NOW).withState(RunState.OUT_OF_MEMORY))));
        assertThat(metrics(site).lines())
                .contains(
                        "sadvise_site_week_advice{outcome=\"followed\"} 1",
                        "sadvise_site_week_advice{outcome=\"ignored\"} 1",
                        "sadvise_site_week_jobs_killed_by_cuts 1");
    }

    @Test
    void theWeekIsNotShownWhileAccountingIsBehind() throws Exception {
        clock.advance(Duration.ofHours(2));
        assertThat(metrics(site)).doesNotContain("site_week");
    }

    @Test
    void siteCountersAreTheSameOnEveryNodeCountOnceAndNeverFall() throws Exception {
        assertThat(metrics(site).lines())
                .contains(
                        "sadvise_site_limit_events_total{limit=\"big\",event=\"capped\"} 0",
                        "sadvise_findings_total{rule=\"cpu-idle\"} 0",
                        "sadvise_findings_total{rule=\"mem-tier\"} 3");
        try (StoredSite other = new StoredSite(new SqliteFile(directory), clock)) {
            for (StoredSite node : List.of(site, other)) {
                node.write(AuditTables.add(AuditEvent.withoutJob(NOW, "ada", AuditEvent.Kind.CAPPED, "big", "", "")));
                node.write(AuditTables.add(
                        AuditEvent.withoutJob(NOW, "bob", AuditEvent.Kind.RESCUED, "time-guard", "", "")));
            }
            site.services.read(Retention.deleteUser("ada"));
            site.write(Retention.expire(NOW.plus(Duration.ofDays(9)), Duration.ofDays(1)));
            assertThat(metrics(other))
                    .isEqualTo(metrics(site))
                    .contains(
                            "sadvise_site_limit_events_total{limit=\"big\",event=\"capped\"} 1\n",
                            "sadvise_site_jobs_rescued_total{resource=\"time\"} 1\n",
                            "sadvise_site_jobs_rescued_total{resource=\"memory\"} 0\n");
        }
    }

    @Test
    void promtoolAcceptsTheExposition() throws Exception {
        for (String text : List.of(everyMetric(), PrometheusText.down(NOW))) {
            Files.writeString(directory.resolve("sadvise.prom"), text);
            assertThat(promtool("check metrics <sadvise.prom")).isEqualTo(new Result(0, "", ""));
        }
    }

    @Test
    void everyAlertHasARuleTestThatPasses() throws IOException {
        assertThat(promtool("check rules " + Shell.quote(MONITORING.resolve("alerts.yml")))
                        .ok())
                .contains("SUCCESS");
        assertThat(promtool("test rules " + Shell.quote(MONITORING.resolve("alerts-test.yml")))
                        .ok())
                .contains("SUCCESS");
        assertThat(Files.readString(MONITORING.resolve("alerts-test.yml")))
                .contains(Pattern.compile("- alert: (\\w+)")
                        .matcher(Files.readString(MONITORING.resolve("alerts.yml")))
                        .results()
                        .map(alert -> "- alertname: " + alert.group(1) + "\n")
                        .toList());
    }

    @Test
    void promtoolAcceptsTheDashboardsQueries() throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode dashboard = json.readTree(MONITORING.resolve("dashboard.json").toFile());
        List<String> queries = dashboard.findValuesAsText("expr");
        List<Map<String, String>> rules = IntStream.range(0, queries.size())
                .mapToObj(i ->
                        Map.of("record", "query" + i, "expr", queries.get(i).replace("$__range", "7d")))
                .toList();
        json.writeValue(
                directory.resolve("queries.yml").toFile(),
                Map.of("groups", List.of(Map.of("name", "all", "rules", rules))));
        assertThat(promtool("check rules queries.yml").ok()).contains("SUCCESS: " + queries.size() + " rules");
        // Added up over login nodes, the site's figures would count several times.
        assertThat(queries)
                .isNotEmpty()
                .allSatisfy(query -> assertThat(
                                query.replaceAll("max without \\(instance\\) \\((increase\\()?sadvise_site_", ""))
                        .doesNotContain("sadvise_site_"));
    }

    @Test
    void everyMetricThatIsNamedExistsAndEveryOneIsDocumented() throws Exception {
        String exposition = everyMetric();
        Set<String> exposed = named(exposition.replaceAll("(?m)^#.*", ""));
        for (String file : List.of("alerts.yml", "alerts-test.yml", "dashboard.json")) {
            assertThat(named(Files.readString(MONITORING.resolve(file))))
                    .as(file)
                    .isNotEmpty()
                    .isSubsetOf(exposed);
        }
        assertThat(named(Files.readString(Path.of("docs/monitoring.md"))))
                .containsExactlyInAnyOrderElementsOf(named(exposition.replaceAll("(?m)^[^#].*", "")));
    }
}
