package sadvise.render.export;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.render.json.AdviceJson;
import sadvise.render.json.JsonObject;

/** Families of jobs for other programs. CSV and JSON have the same figures under the same names. */
public final class HistoryExport {
    private record Column(String name, int decimals, Function<FamilySummary, @Nullable Number> value) {
        @Nullable
        BigDecimal of(FamilySummary family) {
            Number number = value.apply(family);
            return number == null
                    ? null
                    : BigDecimal.valueOf(number.doubleValue())
                            .setScale(decimals, RoundingMode.HALF_UP)
                            .stripTrailingZeros();
        }
    }

    private HistoryExport() {}

    public static String csv(List<FamilySummary> families) {
        List<Column> columns = columns(FamilySummaries.total(families));
        StringBuilder text =
                new StringBuilder(row("name", columns.stream().map(Column::name), "last_job_id", "suggest"));
        for (FamilySummary family : families) {
            // With their dashes, a spreadsheet would take options for a formula.
            String suggested = family.suggested().stream()
                    .map(change ->
                            change.option().name() + "=" + change.option().value())
                    .collect(Collectors.joining(" "));
            Stream<String> figures = columns.stream()
                    .map(column -> column.of(family))
                    .map(number -> number == null ? "" : number.toPlainString());
            text.append(row(family.name(), figures, family.last().id(), suggested));
        }
        return text.toString();
    }

    /** A line for each family. */
    public static String json(List<FamilySummary> families) {
        List<Column> columns = columns(FamilySummaries.total(families));
        return families.stream().map(family -> json(family, columns)).collect(Collectors.joining());
    }

    private static String json(FamilySummary family, List<Column> columns) {
        JsonObject json = new JsonObject().put("name", family.name());
        columns.forEach(column -> json.put(column.name(), column.of(family)));
        return json.put("last_job_id", family.last().id())
                .put("suggest", JsonObject.ofOptions(family.suggested()))
                .put("settings", JsonObject.ofOptions(family.settings()))
                .put("findings", AdviceJson.findings(family.findings()))
                .line();
    }

    private static String row(String name, Stream<String> figures, String id, String suggested) {
        return CsvLine.of(Stream.concat(Stream.concat(Stream.of(name), figures), Stream.of(id, suggested))
                .toList());
    }

    private static List<Column> columns(UsageTotals whole) {
        return List.of(
                new Column("runs", 0, family -> family.usage().runs()),
                new Column("oom_kills", 0, family -> family.usage().memoryKills()),
                new Column("timeouts", 0, family -> family.usage().timeouts()),
                new Column("waste_share", 4, family -> family.usage().shareOf(whole)),
                new Column("mem_requested_mb", 0, family -> family.memory().asked()),
                new Column("mem_median_mb", 0, family -> family.memory().median()),
                new Column("mem_peak_mb", 0, family -> family.memory().max()),
                new Column("time_requested_s", 0, family -> family.time().asked()),
                new Column("time_median_s", 0, family -> family.time().median()),
                new Column("time_longest_s", 0, family -> family.time().max()),
                new Column("cpus_requested", 0, family -> family.cpus().asked()),
                new Column("cpus_busy_median", 2, family -> family.cpus().median()),
                new Column("cpus_busy_most", 2, family -> family.cpus().max()),
                new Column("cpu_efficiency", 4, family -> family.usage().cpu().efficiency()),
                new Column("cpu_hours", 3, family -> family.usage().cpuHours()),
                new Column("idle_cpu_hours", 3, family -> family.usage().cpu().unused()),
                new Column(
                        "unused_mem_gib_hours",
                        3,
                        family -> family.usage().memory().unused()),
                new Column(
                        "unused_time_cpu_hours",
                        3,
                        family -> family.usage().time().unused()));
    }
}
