package sadvise.render.text;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.estimate.Resource;
import sadvise.job.Caution;
import sadvise.job.Plural;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** A replay's result, for reading. */
public final class ReplayText {
    private static final int USERS_SHOWN = 10;
    private static final int LONGEST_NAME = 20;

    private ReplayText() {}

    /**
     * The report.
     *
     * @param faults what was amiss in reading the log
     */
    public static String of(Replay replay, Caution caution, List<String> faults, TerminalStyle style) {
        StringBuilder text = new StringBuilder(style.paragraph(
                "Replayed " + Plural.of(replay.jobs(), "job") + " of "
                        + Plural.of(replay.users().size(), "user") + " at "
                        + caution.name().toLowerCase(Locale.ROOT) + " caution, as if all advice had been followed.",
                0,
                0));
        for (Resource resource : Resource.values()) {
            if (replay.total(resource).jobs() > 0) {
                section(text, style, resource == Resource.MEMORY ? "Memory" : "Time", lines(replay, resource));
            }
        }
        section(
                text,
                style,
                "Advice on " + Plural.of(replay.submissions(), "submission"),
                replay.findings().isEmpty()
                        ? List.of("none")
                        : replay.findings().entrySet().stream()
                                .sorted(Map.Entry.<String, Long>comparingByValue()
                                        .reversed())
                                .map(rule -> String.format(Locale.ROOT, "%-17s %8d", rule.getKey(), rule.getValue()))
                                .toList());
        if (replay.users().size() > 1) {
            text.append('\n').append(style.bold("Users with the most jobs")).append('\n');
            users(replay).forEach(line -> text.append("  ").append(line).append('\n'));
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
                "saved   " + hours(totals.saved()) + " of " + hours(totals.wasteBefore()) + unit + " ("
                        + percent(totals.savedShare())
                        + (perUser == null ? ")" : "; " + percent(perUser) + " for the average user)"),
                "cut     " + totals.cut() + " of " + Plural.of(totals.jobs(), "job"),
                "killed  " + totals.killed() + " of those (" + percent(totals.killedShare()) + ")"
                        + (replay.users().size() > 1
                                ? "; " + replay.usersWithKills(resource) + " of the "
                                        + Plural.of(replay.usersCut(resource), "user") + " with a cut lose a job"
                                : ""),
                "raised  " + Plural.of(totals.raised(), "job") + ", with " + totals.warned() + " of the "
                        + totals.died() + " that died at their own limit");
    }

    private static List<String> users(Replay replay) {
        String form = "%-" + LONGEST_NAME + "s %8s %13s %11s %7s";
        Stream<String> rows = replay.users().stream()
                .sorted(Comparator.comparingLong(Replay.UserTotals::jobs).reversed())
                .limit(USERS_SHOWN)
                .map(user -> String.format(
                        Locale.ROOT,
                        form,
                        Escapes.text(user.name()),
                        user.jobs(),
                        saved(user.memory()),
                        saved(user.time()),
                        user.memory().killed() + user.time().killed()));
        return Stream.concat(
                        Stream.of(String.format(
                                Locale.ROOT, form, "user", "jobs", "memory saved", "time saved", "kills")),
                        rows)
                .toList();
    }

    private static void section(StringBuilder text, TerminalStyle style, String title, List<String> lines) {
        if (!lines.isEmpty()) {
            text.append('\n').append(style.bold(title)).append('\n');
            lines.forEach(line -> text.append(style.paragraph(line, 2, 10)));
        }
    }

    private static String saved(ReplayTotals totals) {
        return totals.jobs() == 0 ? "-" : percent(totals.savedShare());
    }

    private static String hours(double amount) {
        return String.format(Locale.ROOT, Math.abs(amount) < 10 ? "%.1f" : "%,.0f", amount);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
