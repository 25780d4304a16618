package sadvise.render.text;

import java.time.Clock;
import java.util.List;
import java.util.stream.Collectors;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitOverride;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.TerminalStyle;

/** Audit events and overrides, as tables with each reason under its row. */
public final class AuditText {
    private AuditText() {}

    public static String events(List<AuditEvent> events, Clock clock, TerminalStyle style) {
        TextTable table = new TextTable(0, "lllll");
        for (AuditEvent event : events) {

            table.row(
                            LocalTimes.local(event.at(), clock),
                            event.user(),
                            event.kind().label(),
                            event.limit(),
                            job(event))
                    .below(style.paragraph(event.detail(), 4, 6) + reason(event.reason(), style));
        }
        return table.toString();
    }

    public static String overrides(List<LimitOverride> overrides, Clock clock, TerminalStyle style) {
        TextTable table = new TextTable(0, "llll");
        for (LimitOverride override : overrides) {
            String sizes = override.sizes().stream()
                    .map(size -> ", up to " + size.describe())
                    .collect(Collectors.joining());
            String scope = override.grantedBy().isEmpty()
                    ? "jobs similar to " + override.job() + sizes
                    : "all jobs" + sizes + ", granted by " + override.grantedBy();
            table.row(override.user(), override.limit(), "until " + LocalTimes.local(override.expires(), clock), scope)
                    .below(reason(override.reason(), style));
        }
        return overrides.isEmpty() ? "No overrides.\n" : table.toString();
    }

    private static String job(AuditEvent event) {
        String named = event.jobId().isEmpty() || event.jobId().equals(event.job())
                ? event.job()
                : event.job() + " (" + event.jobId() + ")";
        return (named.isEmpty() ? "" : "job " + named)
                + (event.account().isEmpty() ? "" : ", account " + event.account())
                + (event.partition().isEmpty() ? "" : ", partition " + event.partition());
    }

    private static String reason(String reason, TerminalStyle style) {
        return reason.isEmpty() ? "" : style.paragraph("reason: " + reason, 4, 6);
    }
}
