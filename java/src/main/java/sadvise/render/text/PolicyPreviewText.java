package sadvise.render.text;

import java.util.List;
import sadvise.analysis.replay.PolicyPreview;
import sadvise.job.Plural;
import sadvise.policy.Limit;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.system.terminal.TerminalStyle;

/** A preview of limits as a table of users for each. */
public final class PolicyPreviewText {
    private static final String CAVEAT =
            "This sets the limits' dates aside, and assumes that every warning was shown and that nobody gave a reason or changed a request. Script rules cannot be replayed.";

    private PolicyPreviewText() {}

    public static String of(PolicyPreview preview, Policy policy, TerminalStyle style) {
        StringBuilder text = new StringBuilder("Judged " + counts(preview.submissions(), preview.users()) + ".\n");
        for (Limit limit : policy.limits()) {
            List<PolicyPreview.Row> rows = preview.rows(limit);
            int met = rows.stream().mapToInt(row -> row.results().size()).sum();
            text.append("\n" + style.bold(limit.name()) + ": " + counts(met, rows.size()) + "\n");
            TextTable table = new TextTable(2, "lrrrr").row("user", "warned", "capped", "needs a reason", "refused");
            rows.forEach(row -> table.row(
                    row.user(),
                    row.count(Ruling.Result.WARNED),
                    row.count(Ruling.Result.CAPPED),
                    row.count(Ruling.Result.NEEDS_REASON),
                    row.count(Ruling.Result.REFUSED)));
            text.append(rows.isEmpty() ? "" : table);
        }
        return text + "\n" + style.paragraph(CAVEAT, 0, 0);
    }

    private static String counts(long submissions, long users) {
        return Plural.of(submissions, "submission") + " of " + Plural.of(users, "user");
    }
}
