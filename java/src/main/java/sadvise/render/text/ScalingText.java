package sadvise.render.text;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import sadvise.analysis.scaling.ScalingReport;
import sadvise.analysis.scaling.ScalingTrial;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.system.terminal.TerminalStyle;

/** A scaling test and its report, for a terminal. */
public final class ScalingText {
    private static final int WIDEST_PLOT = 56;
    private static final int PLOT_LABELS = 22;
    private static final int REQUIRED_COLUMNS = 3;

    private ScalingText() {}

    public static String plan(String script, List<ScalingTrial> trials, TerminalStyle style) {
        StringBuilder text = new StringBuilder(
                style.paragraph(Plural.of(trials.size(), "trial") + " of " + script + ", one after another:", 0, 2));
        for (ScalingTrial trial : trials) {
            text.append(style.paragraph(
                    Plural.of(trial.cpus(), "CPU")
                            + (trial.limit() == null
                                    ? ", with no time limit"
                                    : " for up to " + Durations.format(trial.limit()))
                            + ": " + AdviceText.options(trial.changes()),
                    2,
                    4));
        }
        Double cost = ScalingTrial.maxCpuHours(trials);
        Duration time = trials.stream()
                .map(ScalingTrial::limit)
                .filter(Objects::nonNull)
                .reduce(Duration.ZERO, Duration::plus);
        return text
                + style.paragraph(
                        cost == null
                                ? "Their cost has no bound. To set one, add: -- --time=LIMIT"
                                : "They cost at most " + hours(cost) + " CPU hours, and run for at most "
                                        + Durations.format(time) + ".",
                        0,
                        2);
    }

    public static String report(ScalingReport report, TerminalStyle style) {
        StringBuilder text = new StringBuilder(style.heading("Scaling of " + report.name()));
        if (!report.lines().isEmpty()) {
            text.append(table(report, style));
        }
        if (report.lines().size() > 1 && report.comparable()) {
            text.append('\n').append(plot(report, style)).append('\n');
        }
        text.append(style.paragraph(report.conclusion(), 2, 2));
        if (!report.suggest().isEmpty()) {
            text.append(style.paragraph("Ask for: " + AdviceText.options(report.suggest()), 2, 4));
        }
        report.notes().forEach(note -> text.append(style.aside(note)));
        return text.toString();
    }

    private static String table(ScalingReport report, TerminalStyle style) {
        TextTable table = new TextTable(2, "rrrrrrr")
                .row("CPUs", "time", "speed-up", "efficiency", "CPU hours", "busy CPUs", "runs");
        for (ScalingReport.Line line : report.lines()) {
            table.row(
                    line.point().cpus(),
                    Durations.format(line.point().median()),
                    NumberText.decimal(2, line.speedup()),
                    NumberText.percent(line.efficiency()),
                    hours(line.cpuHours()),
                    line.busyCpus() == null ? "unknown" : NumberText.decimal(1, line.busyCpus()),
                    line.point().runs());
        }
        return table.fitted(style.width(), REQUIRED_COLUMNS);
    }

    private static String plot(ScalingReport report, TerminalStyle style) {
        int width = Math.max(8, Math.min(WIDEST_PLOT, style.width() - PLOT_LABELS));
        double base = report.lines().get(0).point().cpus();
        double fastest = report.lines().stream()
                .mapToDouble(ScalingReport.Line::speedup)
                .max()
                .orElse(1);
        // The perfect speed-up is cut off where it would squash the measured one.
        double full = Math.max(
                fastest,
                Math.min(
                        2 * fastest,
                        report.lines().get(report.lines().size() - 1).point().cpus() / base));
        StringBuilder text = new StringBuilder(style.paragraph("Speed-up (# measured, . perfect)", 2, 2));
        for (ScalingReport.Line line : report.lines()) {
            int cpus = line.point().cpus();
            int measured = (int) Math.max(1, Math.round(width * line.speedup() / full));
            int perfect = (int) Math.max(measured, Math.min(width, Math.round(width * cpus / base / full)));
            text.append(String.format(Locale.ROOT, "%6d |", cpus))
                    .append(style.green("#".repeat(measured)))
                    .append(style.dim(".".repeat(perfect - measured)))
                    .append(" " + NumberText.decimal(2, line.speedup()) + "x")
                    .append(Objects.equals(report.knee(), cpus) ? style.bold("  knee") : "")
                    .append('\n');
        }
        return text.toString();
    }

    private static String hours(double hours) {
        return NumberText.decimal(hours < 0.1 ? 3 : hours < 10 ? 2 : 1, hours);
    }
}
