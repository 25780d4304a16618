package sadvise.render.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.ResourceSummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.job.SlurmOption;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** Kinds of job as a table that fits the terminal, or as a paragraph each where no table would. */
public final class HistoryText {
    private static final List<String> HEADINGS = List.of("JOB", "RUNS", "WASTE", "MEMORY", "TIME", "CPUS", "KILLS");
    private static final int GAP = 2;
    private static final int SHORTEST_NAME = 14;
    private static final int LONGEST_NAME = 48;

    private final TerminalStyle style;
    private final UsageTotals whole;
    private final StringBuilder text = new StringBuilder();

    private HistoryText(TerminalStyle style, UsageTotals whole) {
        this.style = style;
        this.whole = whole;
    }

    /** The first of the kinds, up to a count, under a summary of them all. */
    public static String of(List<FamilySummary> kinds, int most, TerminalStyle style) {
        HistoryText page = new HistoryText(style, FamilySummaries.total(kinds));
        page.summary(kinds.size());
        page.table(kinds.subList(0, Math.min(most, kinds.size())));
        page.text
                .append('\n')
                .append(style.paragraph(
                        "Each pair is the most that a run used / what the latest run asked for. WASTE is the share of all that went unused."
                                + (kinds.size() > most
                                        ? " " + NumberText.count(kinds.size() - most)
                                                + " more are left out; --all lists them."
                                        : ""),
                        0,
                        0));
        return page.text.toString();
    }

    private void summary(int kinds) {
        List<String> used = new ArrayList<>();
        for (UsageTotals.Measure measure : UsageTotals.Measure.values()) {
            if (measure.of(whole).isKnown()) {
                used.add(NumberText.percent(measure.of(whole).efficiency())
                        + switch (measure) {
                            case MEMORY -> " of their memory";
                            case CPU -> " of their CPUs";
                            case TIME -> " of their time limits";
                        });
            }
        }
        text.append(style.paragraph(
                        NumberText.count(whole.runs(), "run") + " of " + NumberText.kinds(kinds) + "."
                                + (used.isEmpty()
                                        ? " Accounting does not show what they used."
                                        : " They used " + String.join(", ", used) + "."),
                        0,
                        0))
                .append('\n');
    }

    private void table(List<FamilySummary> kinds) {
        List<List<String>> rows = kinds.stream().map(this::cells).toList();
        int[] widths = HEADINGS.stream().mapToInt(String::length).toArray();
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], columns(row.get(i)));
            }
        }
        int room = style.width()
                - IntStream.of(widths).skip(1).map(width -> width + GAP).sum();
        boolean fits = room >= Math.min(widths[0], SHORTEST_NAME);
        widths[0] = Math.min(widths[0], Math.min(room, LONGEST_NAME));
        if (fits) {
            text.append(style.bold(line(HEADINGS, widths))).append('\n');
        }
        for (int i = 0; i < rows.size(); i++) {
            List<String> row = rows.get(i);
            if (!fits) {
                text.append(i > 0 ? "\n" : "")
                        .append(style.bold(shortened(row.get(0), style.width())))
                        .append('\n');
                for (int column = 1; column < row.size(); column++) {
                    text.append("  ")
                            .append(padded(HEADINGS.get(column).toLowerCase(Locale.ROOT), 7))
                            .append(row.get(column))
                            .append('\n');
                }
            } else if (columns(row.get(0)) > widths[0]) {
                // Workflow steps differ only at the end of a long name, so it gets a line of its own.
                List<String> figures = new ArrayList<>(row);
                figures.set(0, "");
                text.append(shortened(row.get(0), style.width()))
                        .append('\n')
                        .append(line(figures, widths))
                        .append('\n');
            } else {
                text.append(line(row, widths)).append('\n');
            }
            List<SlurmOption> suggested = kinds.get(i).suggested();
            if (!suggested.isEmpty()) {
                style.wrap("try " + Escapes.text(NumberText.options(suggested)), GAP)
                        .forEach(part ->
                                text.append("  ").append(style.green(part)).append('\n'));
            }
        }
    }

    private List<String> cells(FamilySummary kind) {
        UsageTotals use = kind.usage();
        String kills = (use.memoryKills() > 0 ? use.memoryKills() + " mem " : "")
                + (use.timeouts() > 0 ? use.timeouts() + " time" : "");
        return List.of(
                Escapes.text(kind.name()),
                NumberText.count(use.runs()),
                NumberText.percent(use.shareOf(whole)),
                pair(kind.memory(), NumberText::memory),
                pair(kind.time(), NumberText::time),
                pair(kind.cpus(), NumberText::amount),
                kills.isEmpty() ? "0" : kills.strip());
    }

    private static String pair(ResourceSummary figure, Function<@Nullable Double, String> format) {
        return figure.max() == null && figure.asked() == null
                ? NumberText.UNKNOWN
                : format.apply(figure.max()) + "/" + format.apply(figure.asked());
    }

    private static String line(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder(padded(cells.get(0), widths[0]));
        for (int i = 1; i < widths.length; i++) {
            line.append(" ".repeat(GAP + widths[i] - cells.get(i).length())).append(cells.get(i));
        }
        return line.toString();
    }

    private static String padded(String cell, int width) {
        return cell + " ".repeat(Math.max(0, width - columns(cell)));
    }

    private static String shortened(String name, int width) {
        if (columns(name) <= width) {
            return name;
        }
        int start = name.length();
        for (int room = width - 3;
                room >= columns(name.codePointBefore(start));
                start = name.offsetByCodePoints(start, -1)) {
            room -= columns(name.codePointBefore(start));
        }
        return "..." + name.substring(start);
    }

    private static int columns(String text) {
        return text.codePoints().map(HistoryText::columns).sum();
    }

    /** East Asian letters and emoji take two columns, and accents none. */
    private static int columns(int c) {
        boolean wide = (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || c >= 0x1F300;
        return Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
    }
}
