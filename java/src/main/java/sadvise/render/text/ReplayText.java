package sadvise.render.text;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayForecasts;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.analysis.replay.RiskTable;
import sadvise.estimate.Resource;
import sadvise.job.Plural;
import sadvise.render.manual.RulePageRenderer;
import sadvise.system.terminal.TerminalStyle;

/** A replay's result, for reading. */
public final class ReplayText {
    private static final int SUMMARY_COLUMN = 28;

    private static final int USERS_SHOWN = 10;

    private ReplayText() {}

    /**
     * The report.
     *
     * @param faults what could not be read of the log
     */
    public static String of(Replay replay, ReplayForecasts forecasts, List<String> faults, TerminalStyle style) {
        StringBuilder text = new StringBuilder(style.paragraph(
                "Replayed " + Plural.of(replay.jobs(), "job") + " of "
                        + Plural.of(replay.users().size(), "user")
                        + (replay.cautions().size() > 1 ? ", mostly at " : " at ")
                        + replay.caution().name().toLowerCase(Locale.ROOT)
                        + " caution, as if all advice had been followed.",
                0,
                0));
        for (Resource resource : Resource.values()) {
            if (replay.total(resource).jobs() > 0) {
                section(text, style, resource == Resource.MEMORY ? "Memory" : "Time", lines(replay, resource));
                RiskTable risks = forecasts.risks(resource);
                text.append(risks == null ? "" : "\n" + RiskText.table(risks));
            }
        }
        if (forecasts.planned() > 0) {
            section(
                    text,
                    style,
                    "Planned time",
                    List.of(
                            "planned " + forecasts.planned() + " of " + Plural.of(replay.jobs(), "job"),
                            "outran  " + forecasts.outran() + " of those ("
                                    + NumberText.exactPercent(forecasts.outran() / (double) forecasts.planned())
                                    + "), and would have run on to their own limits"));
        }
        StringBuilder rules = new StringBuilder();
        replay.findings().entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .forEach(rule -> rules.append(TextTable.labelled(
                        String.format(Locale.ROOT, "  %-16s %7d", rule.getKey(), rule.getValue()),
                        SUMMARY_COLUMN,
                        RulePageRenderer.summary(rule.getKey()),
                        style)));
        text.append('\n').append(style.heading("Advice on " + Plural.of(replay.submissions(), "submission")));
        text.append(replay.findings().isEmpty() ? "  none\n" : rules);
        if (replay.users().size() > 1) {
            text.append('\n').append(style.heading("Users with the most jobs")).append(users(replay));
        }
        section(text, style, "The log lacks", replay.missingData());
        section(text, style, "In reading it", faults);
        return text.toString();
    }

    private static List<String> lines(Replay replay, Resource resource) {
        ReplayTotals totals = replay.total(resource);
        Double perUser = replay.users().size() > 1 ? replay.savedPerUser(resource) : null;
        String unit = resource == Resource.MEMORY ? " GB-hours held but unused" : " CPU-hours reserved but unused";
        return List.of(
                "saved   " + NumberText.amount(totals.saved()) + " of " + NumberText.amount(totals.wasteBefore()) + unit
                        + " ("
                        + NumberText.exactPercent(totals.savedShare())
                        + (perUser == null ? ")" : "; " + NumberText.exactPercent(perUser) + " for the average user)"),
                "cut     " + totals.cut() + " of " + Plural.of(totals.jobs(), "job"),
                "killed  " + totals.killed() + " of those (" + NumberText.exactPercent(totals.killedShare()) + ")"
                        + (replay.users().size() > 1
                                ? "; " + replay.usersWithKills(resource) + " of the "
                                        + Plural.of(replay.usersCut(resource), "user") + " with a cut lose a job"
                                : ""),
                "raised  " + Plural.of(totals.raised(), "job") + ", with " + totals.warned() + " of the "
                        + totals.died() + " that died at their own limit");
    }

    private static TextTable users(Replay replay) {
        TextTable table = new TextTable(2, "lrrrr").row("user", "jobs", "memory saved", "time saved", "kills");
        replay.users().stream()
                .sorted(Comparator.comparingLong(Replay.UserTotals::jobs).reversed())
                .limit(USERS_SHOWN)
                .forEach(user -> table.row(
                        user.name(),
                        user.jobs(),
                        saved(user.memory()),
                        saved(user.time()),
                        user.memory().killed() + user.time().killed()));
        return table;
    }

    private static void section(StringBuilder text, TerminalStyle style, String title, List<String> lines) {
        if (!lines.isEmpty()) {
            text.append('\n').append(style.bold(title)).append('\n');
            lines.forEach(line -> text.append(style.paragraph(line, 2, 10)));
        }
    }

    private static String saved(ReplayTotals totals) {
        return totals.jobs() == 0 ? "-" : NumberText.exactPercent(totals.savedShare());
    }
}
