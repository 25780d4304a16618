package sadvise.render.export;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.render.json.AdviceJson;
import sadvise.render.json.JsonLine;
import sadvise.system.terminal.Escapes;

/** Kinds of job for other programs. CSV and JSON have the same figures under the same names. */
public final class HistoryExport {
    private record Column(String name, int decimals, Function<FamilySummary, @Nullable Number> value) {
        @Nullable
        String of(FamilySummary kind) {
            Number number = value.apply(kind);
            return number == null
                    ? null
                    : BigDecimal.valueOf(number.doubleValue())
                            .setScale(decimals, RoundingMode.HALF_UP)
                            .stripTrailingZeros()
                            .toPlainString();
        }
    }

    private HistoryExport() {}

    public static String csv(List<FamilySummary> kinds) {
        List<Column> columns = columns(FamilySummaries.total(kinds));
        StringBuilder text =
                new StringBuilder(row("name", columns.stream().map(Column::name), "last_job_id", "suggest"));
        for (FamilySummary kind : kinds) {
            // With their dashes, a spreadsheet would take options for a formula.
            String suggested = kind.suggested().stream()
                    .map(option -> option.name() + "=" + option.value())
                    .collect(Collectors.joining(" "));
            text.append(row(
                    kind.name(),
                    columns.stream().map(column -> Objects.requireNonNullElse(column.of(kind), "")),
                    kind.last().id(),
                    suggested));
        }
        return text.toString();
    }

    /** A line for each kind. */
    public static String json(List<FamilySummary> kinds) {
        List<Column> columns = columns(FamilySummaries.total(kinds));
        return kinds.stream()
                .map(kind -> JsonLine.of(json -> write(json, kind, columns)) + "\n")
                .collect(Collectors.joining());
    }

    private static void write(JsonGenerator json, FamilySummary kind, List<Column> columns) throws IOException {

        json.writeStringField("name", kind.name());
        for (Column column : columns) {
            json.writeFieldName(column.name());
            json.writeRawValue(Objects.requireNonNullElse(column.of(kind), "null"));
        }
        json.writeStringField("last_job_id", kind.last().id());
        JsonLine.options(json, "suggest", kind.suggested());
        JsonLine.options(json, "settings", kind.settings());
        json.writeFieldName("findings");
        AdviceJson.findings(json, kind.findings(), false);
    }

    private static String row(String name, Stream<String> figures, String id, String suggested) {
        return CSVFormat.DEFAULT.format(Stream.of(Stream.of(name), figures, Stream.of(id, suggested))
                        .flatMap(cells -> cells)
                        .map(cell -> Escapes.cell(Escapes.text(cell)))
                        .toArray())
                + "\n";
    }

    private static List<Column> columns(UsageTotals whole) {
        return List.of(
                new Column("runs", 0, kind -> kind.usage().runs()),
                new Column("oom_kills", 0, kind -> kind.usage().memoryKills()),
                new Column("timeouts", 0, kind -> kind.usage().timeouts()),
                new Column("waste_share", 4, kind -> kind.usage().shareOf(whole)),
                new Column("mem_requested_mb", 0, kind -> kind.memory().asked()),
                new Column("mem_median_mb", 0, kind -> kind.memory().median()),
                new Column("mem_peak_mb", 0, kind -> kind.memory().max()),
                new Column("time_requested_s", 0, kind -> kind.time().asked()),
                new Column("time_median_s", 0, kind -> kind.time().median()),
                new Column("time_longest_s", 0, kind -> kind.time().max()),
                new Column("cpus_requested", 0, kind -> kind.cpus().asked()),
                new Column("cpus_busy_median", 2, kind -> kind.cpus().median()),
                new Column("cpus_busy_most", 2, kind -> kind.cpus().max()),
                new Column("cpu_efficiency", 4, kind -> kind.usage().cpu().efficiency()),
                new Column("cpu_hours", 3, kind -> kind.usage().cpuHours()),
                new Column("idle_cpu_hours", 3, kind -> kind.usage().cpu().unused()),
                new Column(
                        "unused_mem_gib_hours", 3, kind -> kind.usage().memory().unused()),
                new Column(
                        "unused_time_cpu_hours", 3, kind -> kind.usage().time().unused()));
    }
}
