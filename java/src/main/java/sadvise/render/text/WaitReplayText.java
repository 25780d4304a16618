package sadvise.render.text;

import java.util.List;
import sadvise.analysis.replay.WaitReplay;
import sadvise.estimate.waits.ClaimScore;
import sadvise.estimate.waits.WaitBacktest;
import sadvise.estimate.waits.WaitClaim;
import sadvise.system.terminal.TerminalStyle;

/** The backtest of wait figures, for reading. */
public final class WaitReplayText {
    private WaitReplayText() {}

    /** The report, which ends with what could not be read of the log. */
    public static String of(WaitReplay replay, List<String> faults, TerminalStyle style) {
        WaitBacktest test = replay.backtest();
        StringBuilder text = new StringBuilder(style.paragraph(
                "Tested each day's wait figures on that day's jobs: " + NumberText.count(replay.batches(), "wait")
                        + " of " + NumberText.count(replay.users(), "user")
                        + ", counting one for each user, size and hour.",
                0,
                0));
        if (test.all(WaitClaim.WITHIN).cases() == 0) {
            text.append(
                    style.paragraph("No size had enough jobs of enough users, so nothing would have been said.", 0, 0));
        } else {
            TextTable made = new TextTable(2, "lrrrr").row("", "shown", "held", "withheld", "held of all");
            TextTable others = new TextTable(2, "lrr").row("", "cases", "held");
            for (WaitClaim claim : WaitClaim.values()) {
                ClaimScore shown = test.shown(claim);
                ClaimScore all = test.all(claim);
                if (claim.isMade()) {
                    made.row(
                            label(claim),
                            NumberText.count(shown.cases()),
                            NumberText.percent(shown.share()),
                            NumberText.count(all.cases() - shown.cases()),
                            NumberText.percent(all.share()));
                } else {
                    others.row(label(claim), NumberText.count(shown.cases()), NumberText.percent(shown.share()));
                }
            }
            text.append('\n').append(style.heading("Claims that sadvise makes")).append(made);
            text.append('\n')
                    .append(style.heading("For comparison"))
                    .append(others)
                    .append('\n');
            text.append(style.aside("A claim is withheld while it has held in under "
                    + NumberText.percent(WaitBacktest.LEAST_SHARE) + " of cases " + GainText.PERIOD + "."));
        }
        if (replay.fromSubmit()) {
            text.append(style.aside(
                    "The log has no Eligible column, so these waits include any time held or on dependencies."));
        }
        faults.forEach(fault -> text.append(style.aside(fault)));
        return text.toString();
    }

    private static String label(WaitClaim claim) {
        return switch (claim) {
            case WITHIN -> "starts within the stated time";
            case WITHIN_IF_QUEUED -> "the same, if it had to queue";
            case WITHIN_IF_FASTER -> "the same, if called faster";
            case FASTER_SIZE -> "the smaller size is faster";
            case FASTER_PARTITION -> "the other partition is faster";
            case WITHIN_TWICE -> "waits at most twice the stated time";
            case NEAR_STATED -> "waits half to twice the stated time";
            case NEAR_MEDIAN -> "waits half to twice the median";
        };
    }
}
