package sadvise.render.text;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import sadvise.doctor.CheckResult;
import sadvise.job.Plural;
import sadvise.render.json.JsonObject;
import sadvise.rule.Severity;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** The results of {@code doctor}, as text or as a line of JSON for each check. */
public final class DoctorOutput {
    private static final int INDENT = 18;
    private static final int PART_WIDTH = 12;

    private DoctorOutput() {}

    public static String text(List<CheckResult> results, TerminalStyle style) {
        long faults = results.stream().filter(CheckResult::needsAction).count();
        return results.stream().map(result -> row(result, style)).collect(Collectors.joining())
                + (faults == 0 ? "\nNothing needs doing.\n" : "\n" + Plural.of(faults, "thing") + " to put right.\n");
    }

    public static String json(List<CheckResult> results) {
        return results.stream()
                .map(result -> new JsonObject()
                        .put("part", word(result.part()))
                        .put("grade", word(result.grade()))
                        .put("message", result.text())
                        .putText("cure", result.remedy())
                        .line())
                .collect(Collectors.joining());
    }

    private static String row(CheckResult result, TerminalStyle style) {
        String grade = switch (result.grade()) {
            case OK -> style.green("ok  ");
            case NOTE -> style.by(Severity.NOTE, "note");
            case WARNING -> style.by(Severity.WARNING, "warn");
            case FAILURE -> style.by(Severity.ERROR, "FAIL");
        };
        String body = result.text()
                .lines()
                .map(line -> style.paragraph(line, INDENT, INDENT))
                .collect(Collectors.joining());
        // A remedy is not wrapped, so that its command can be pasted.
        String remedy =
                result.remedy().isEmpty() ? "" : " ".repeat(INDENT) + style.bold(Escapes.text(result.remedy())) + "\n";
        return grade + "  " + TextTable.padded(word(result.part()), PART_WIDTH) + body.stripLeading() + remedy;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
