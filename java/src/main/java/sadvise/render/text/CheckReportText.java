package sadvise.render.text;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import sadvise.analysis.check.CheckReport;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** A report of {@code check} as text. */
public final class CheckReportText {
    private static final String INDENT = " ".repeat(AdviceText.INDENT);

    private CheckReportText() {}

    public static String forPeople(CheckReport report, boolean heterogeneous, TerminalStyle style, boolean why) {
        AdviceText text = new AdviceText(style);
        boolean foreign = report.scheduler() != Scheduler.SLURM;
        String title = report.script()
                + (heterogeneous ? ", component " + report.component() : "")
                + (foreign ? " (" + report.scheduler().title() + ")" : "");
        String assumed = report.assumed().stream()
                .map(what -> style.paragraph(Escapes.text("Assumed: " + what + "."), 2, 4))
                .collect(Collectors.joining());
        String cause = why ? report.whyNoCut().get() : "";
        String noCut = cause.isEmpty()
                ? ""
                : style.paragraph(Escapes.text("No cut is made from past runs: " + cause + "."), 2, 4);
        List<Finding> findings = report.findings();
        if (findings.isEmpty()) {
            return text.line(title + ": nothing to advise") + assumed + noCut;
        }
        if (!foreign) {
            return text.block(title, findings, report.script().equals("-") ? "" : report.script(), why) + noCut;
        }
        StringBuilder block = new StringBuilder(text.heading(title, findings));
        for (int i = 0; i < findings.size(); i++) {
            block.append(text.rows(List.of(findings.get(i).suggesting(List.of())), why));
            // A directive is never wrapped, so that it can be pasted.
            report.directives()
                    .get(i)
                    .forEach(line -> block.append(INDENT)
                            .append(style.green(Escapes.text(line)))
                            .append('\n'));
        }
        return block + assumed + text.closing(findings, "");
    }

    /** {@code file:line: severity: message [rule]}, as compilers write it. */
    public static String forEditors(CheckReport report) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < report.findings().size(); i++) {
            Finding finding = report.findings().get(i);
            String use = report.scheduler() == Scheduler.SLURM
                    ? AdviceText.options(finding.suggest())
                    : String.join(" and ", report.directives().get(i));
            lines.append(line(
                    report.script(),
                    Objects.requireNonNullElse(finding.line(), 1),
                    finding.severity(),
                    finding.message() + (use.isEmpty() ? "" : "; use " + use) + " [" + finding.rule() + "]"));
        }
        if (report.warns()) {
            report.assumed().forEach(what -> lines.append(line(report.script(), 1, Severity.NOTE, "assumed: " + what)));
        }
        return lines.toString();
    }

    private static String line(String script, int number, Severity severity, String message) {
        return Escapes.text(script + ":" + number + ": " + severity.label() + ": " + message) + "\n";
    }
}
