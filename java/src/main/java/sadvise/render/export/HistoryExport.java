package sadvise.render.export;

import static sadvise.render.export.Table.Column.number;
import static sadvise.render.export.Table.Column.text;

import java.util.List;
import java.util.stream.Collectors;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.render.json.AdviceJson;
import sadvise.render.json.JsonObject;
import sadvise.render.text.SuggestionReasons;

/** Families of jobs as a table for other programs. */
public final class HistoryExport {
    private HistoryExport() {}

    public static Table<FamilySummary> of(List<FamilySummary> families) {
        UsageTotals whole = FamilySummaries.total(families);
        return new Table<>(
                families,
                List.of(
                        text("name", FamilySummary::name),
                        number("runs", 0, family -> family.usage().runs()),
                        number("oom_kills", 0, family -> family.usage().memoryKills()),
                        number("timeouts", 0, family -> family.usage().timeouts()),
                        number("waste_share", 4, family -> family.usage().shareOf(whole)),
                        number("mem_requested_mb", 0, family -> family.memory().asked()),
                        number("mem_median_mb", 0, family -> family.memory().median()),
                        number("mem_peak_mb", 0, family -> family.memory().max()),
                        number("time_requested_s", 0, family -> family.time().asked()),
                        number("time_median_s", 0, family -> family.time().median()),
                        number("time_longest_s", 0, family -> family.time().max()),
                        number("cpus_requested", 0, family -> family.cpus().asked()),
                        number("cpus_busy_median", 2, family -> family.cpus().median()),
                        number("cpus_busy_most", 2, family -> family.cpus().max()),
                        number(
                                "cpu_efficiency",
                                4,
                                family -> family.usage().cpu().efficiency()),
                        number("cpu_hours", 3, family -> family.usage().cpuHours()),
                        number(
                                "idle_cpu_hours",
                                3,
                                family -> family.usage().cpu().unused()),
                        number(
                                "unused_mem_gib_hours",
                                3,
                                family -> family.usage().memory().unused()),
                        number(
                                "unused_time_cpu_hours",
                                3,
                                family -> family.usage().time().unused()),
                        text("last_job_id", family -> family.last().id()),
                        new Table.Column<>(
                                "suggest",
                                family -> JsonObject.ofOptions(family.suggested()),
                                HistoryExport::withoutDashes),
                        new Table.Column<>("settings", family -> JsonObject.ofOptions(family.settings()), null),
                        new Table.Column<>("findings", family -> AdviceJson.findings(family.findings()), null),
                        text("user", FamilySummary::user),
                        number("gpu_hours", 3, family -> family.usage().gpuHours()),
                        number("gain_mem_gib_hours", 3, family -> family.gain().memoryGibHours()),
                        number("gain_cpu_hours", 3, family -> family.gain().cpuHours()),
                        number("gain_time_cpu_hours", 3, family -> family.gain().timeCpuHours()),
                        number("kills_at_request", 0, family -> family.gain().kills()),
                        text("reason", family -> String.join(" ", SuggestionReasons.reasons(family)))));
    }

    /** With their dashes, a spreadsheet would take options for a formula. */
    private static String withoutDashes(FamilySummary family) {
        return family.suggested().stream()
                .map(change -> change.option().name() + "=" + change.option().value())
                .collect(Collectors.joining(" "));
    }
}
