package sadvise.render.text;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.Measure;
import sadvise.analysis.history.ResourceSummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** Families of jobs as a table that fits the terminal, or as a paragraph each where no table would. */
public final class HistoryText {
    private static final List<String> HEADINGS = List.of("JOB", "RUNS", "WASTE", "MEMORY", "TIME", "CPUS", "KILLS");
    private static final String ALIGNMENT = "lrrrrrr";
    private static final int SHORTEST_NAME = 14;
    private static final int LONGEST_NAME = 48;
    private static final int LABEL_WIDTH = 9;

    private HistoryText() {}

    /** The first families, up to a count, under a summary of them all. */
    public static String of(List<FamilySummary> families, int count, TerminalStyle style) {
        UsageTotals whole = FamilySummaries.total(families);
        int hidden = Math.max(0, families.size() - count);
        String legend =
                "Each pair is the most that a run used / what the latest run asked for. WASTE is the share of all that went unused."
                        + (families.stream().anyMatch(family -> family.name().contains("*"))
                                ? " A * stands for the part of a name that differs between runs."
                                : "")
                        + (hidden > 0 ? " " + NumberText.count(hidden) + " more are left out; --all lists them." : "");
        return style.paragraph(summary(families.size(), whole), 0, 0) + "\n"
                + table(families.subList(0, families.size() - hidden), whole, style) + "\n"
                + style.paragraph(legend, 0, 0);
    }

    private static String summary(int families, UsageTotals whole) {
        List<String> used = Stream.of(Measure.values())
                .filter(measure -> measure.of(whole).isKnown())
                .map(measure -> NumberText.percent(measure.of(whole).efficiency())
                        + switch (measure) {
                            case MEMORY -> " of their memory";
                            case CPUS -> " of their CPUs";
                            case TIME -> " of their time limits";
                        })
                .toList();
        return NumberText.count(whole.runs(), "run") + " of " + NumberText.kinds(families) + "."
                + (used.isEmpty()
                        ? " Accounting does not show what they used."
                        : " They used " + String.join(", ", used) + ".");
    }

    private static String table(List<FamilySummary> families, UsageTotals whole, TerminalStyle style) {
        List<String[]> rows =
                families.stream().map(family -> cells(family, whole)).toList();
        TextTable measured = new TextTable(0, ALIGNMENT).row(HEADINGS.toArray());
        rows.forEach(row -> measured.row((Object[]) row));
        int room = style.width()
                - IntStream.range(1, HEADINGS.size())
                        .map(i -> measured.columnWidth(i) + TextTable.GAP)
                        .sum();
        if (room < Math.min(measured.columnWidth(0), SHORTEST_NAME)) {
            return IntStream.range(0, rows.size())
                    .mapToObj(i -> paragraph(rows.get(i), style) + suggestion(families.get(i), style))
                    .collect(Collectors.joining("\n"));
        }
        TextTable table = new TextTable(0, ALIGNMENT).paintedRow(style::bold, HEADINGS.toArray());
        for (int i = 0; i < rows.size(); i++) {
            String[] row = rows.get(i);
            if (TextTable.width(row[0]) > Math.min(room, LONGEST_NAME)) {
                // Workflow steps differ only at the end of a long name, so it gets a line of its own.
                table.below(TextTable.shortened(row[0], style.width()) + "\n");
                row[0] = "";
            }
            table.row((Object[]) row).below(suggestion(families.get(i), style));
        }
        return table.toString();
    }

    private static String paragraph(String[] cells, TerminalStyle style) {
        return style.bold(TextTable.shortened(cells[0], style.width())) + "\n"
                + IntStream.range(1, cells.length)
                        .mapToObj(i -> TextTable.labelled(
                                "  " + HEADINGS.get(i).toLowerCase(Locale.ROOT), LABEL_WIDTH, cells[i], style))
                        .collect(Collectors.joining());
    }

    private static String suggestion(FamilySummary family, TerminalStyle style) {
        String options = AdviceText.options(family.suggested());
        return options.isEmpty()
                ? ""
                : style.green(style.paragraph("try " + options, 2, 2).stripTrailing()) + "\n"
                        + SuggestionReasons.reasons(family).stream()
                                .map(reason -> style.paragraph(Escapes.text(reason), 4, 4))
                                .collect(Collectors.joining());
    }

    private static String[] cells(FamilySummary family, UsageTotals whole) {
        UsageTotals usage = family.usage();
        String kills = (usage.memoryKills() > 0 ? usage.memoryKills() + " mem " : "")
                + (usage.timeouts() > 0 ? usage.timeouts() + " time" : "");
        return new String[] {
            Escapes.text(family.name()),
            NumberText.count(usage.runs()),
            NumberText.percent(usage.shareOf(whole)),
            pair(family.memory(), NumberText::memory),
            pair(family.time(), NumberText::time),
            pair(family.cpus(), NumberText::amount),
            kills.isEmpty() ? "0" : kills.strip()
        };
    }

    private static String pair(ResourceSummary figure, Function<@Nullable Double, String> format) {
        return figure.max() == null && figure.asked() == null
                ? NumberText.UNKNOWN
                : format.apply(figure.max()) + "/" + format.apply(figure.asked());
    }
}
