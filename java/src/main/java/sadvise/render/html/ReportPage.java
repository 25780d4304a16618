package sadvise.render.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.StringWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.HistoryReport;
import sadvise.analysis.history.RunFilter;
import sadvise.analysis.history.UsageTotals;
import sadvise.job.BundledText;
import sadvise.render.export.ReportTables;
import sadvise.render.export.Table;
import sadvise.render.json.JsonObject;
import sadvise.render.text.AdviceText;
import sadvise.system.terminal.Escapes;

/** A report as one page that needs no other file, and no network. Its script draws the tables and charts from its data. */
public final class ReportPage {
    private static final String DIRECTORY = "sadvise/report";
    private static final List<String> SCRIPTS = List.of("text", "table", "charts", "jobs", "usage", "advice", "page");
    private static final int FIRST_CHANGES = 3;

    /** A change as it is shown where scripts do not run, as in the preview of a mail. */
    record PlainChange(String name, String options, List<String> reasons) {}

    /** What fills the template. The last four go in unescaped, and the page's policy lets only that script run. */
    record Fields(
            String title,
            String scope,
            String made,
            List<PlainChange> changes,
            String data,
            String style,
            String script,
            String scriptHash) {}

    private ReportPage() {}

    public static String of(HistoryReport report) {
        UsageTotals whole = FamilySummaries.total(report.families());
        String title = Escapes.text(title(report));
        String scope = Escapes.text(scope(report));
        JsonObject data = new JsonObject()
                .put("title", title)
                .put("scope", scope)
                .put("site", report.site())
                .put("guarded", report.guarded())
                .put("maxReplayed", report.mostReplayed())
                .put("notes", report.notes().stream().map(Escapes::text).toList())
                .put("period", report.periods().length().name().toLowerCase(Locale.ROOT))
                .put("tables", new ReportTables(report).all(Table::compact))
                .put(
                        "details",
                        report.families().stream()
                                .map(family -> JobDetails.of(family, whole))
                                .toList());
        String script = SCRIPTS.stream().map(name -> resource(name + ".js")).collect(Collectors.joining("\n"));
        Fields fields = new Fields(
                title,
                scope,
                report.day(report.madeAt()),
                firstChanges(report, whole),
                // With no "<" in it, no name can end the element that holds the data.
                data.line().replace("<", "\\u003c"),
                resource("page.css"),
                script,
                hash(script));
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory(DIRECTORY).compile("page.mustache").execute(html, fields);
        return html.toString();
    }

    private static String title(HistoryReport report) {
        Set<String> accounts = report.filter().accounts();
        String whose = !report.site()
                ? "Jobs of " + report.users().get(0).user()
                : accounts.size() == 1
                        ? "Jobs of account " + accounts.iterator().next()
                        : "All jobs";
        return whose
                + (report.cluster().name().isEmpty()
                        ? ""
                        : " on " + report.cluster().name());
    }

    private static String scope(HistoryReport report) {
        List<Instant> dates = report.families().stream()
                .flatMap(family -> family.runs().stream())
                .map(RunFilter::dateOf)
                .filter(Objects::nonNull)
                .toList();
        String filters = report.filter().description();
        return (dates.isEmpty()
                        ? ""
                        : "The report covers " + report.day(Collections.min(dates)) + " to "
                                + report.day(Collections.max(dates)) + ". ")
                + (filters.isEmpty() ? "" : "Jobs were picked by " + filters + ".");
    }

    private static List<PlainChange> firstChanges(HistoryReport report, UsageTotals whole) {
        return report.families().stream()
                .filter(family -> !family.suggested().isEmpty())
                .map(family -> Map.entry(family, -family.gain().weightIn(whole)))
                .sorted(Map.Entry.comparingByValue())
                .limit(FIRST_CHANGES)
                .map(Map.Entry::getKey)
                .map(family -> new PlainChange(
                        Escapes.text(family.name() + (report.site() ? ", of " + family.user() : "")),
                        Escapes.text(AdviceText.options(family.suggested())),
                        family.findings().stream()
                                .map(finding ->
                                        finding.topic().label() + ": " + JobDetails.forAnyReader(finding.message()))
                                .toList()))
                .toList();
    }

    /** A browser hashes a script after it has made its line ends plain. */
    private static String resource(String name) {
        return BundledText.read("/" + DIRECTORY + "/" + name).replace("\r\n", "\n");
    }

    private static String hash(String script) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
