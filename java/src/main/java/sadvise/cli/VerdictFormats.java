package sadvise.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import sadvise.foreign.Scheduler;
import sadvise.render.AdviceJson;
import sadvise.render.AdviceText;
import sadvise.render.Safe;
import sadvise.render.Style;
import sadvise.rule.Finding;
import sadvise.rule.Severity;

/** The three forms in which {@code check} gives a verdict. */
final class VerdictFormats {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String INDENT = " ".repeat(10);

    private VerdictFormats() {}

    static String text(Verdict verdict, boolean heterogeneous, Style style, boolean why) {
        AdviceText text = new AdviceText(style);
        boolean foreign = verdict.scheduler() != Scheduler.SLURM;
        String title = verdict.script()
                + (heterogeneous ? ", component " + verdict.component() : "")
                + (foreign ? " (" + verdict.scheduler().title() + ")" : "");
        String assumed = verdict.assumed().stream()
                .map(what -> style.paragraph(Safe.text("Assumed: " + what + "."), 2, 4))
                .collect(Collectors.joining());
        List<Finding> findings = verdict.findings();
        if (findings.isEmpty()) {
            return text.line(title + ": nothing to advise") + assumed;
        }
        if (!foreign) {
            return text.block(title, findings, verdict.script().equals("-") ? "" : verdict.script(), why);
        }
        StringBuilder block = new StringBuilder(text.heading(title, findings));
        for (int i = 0; i < findings.size(); i++) {
            block.append(text.rows(List.of(findings.get(i).suggesting(List.of())), why));
            // A directive is never wrapped, so that it can be pasted.
            verdict.directives()
                    .get(i)
                    .forEach(line -> block.append(INDENT)
                            .append(style.green(Safe.text(line)))
                            .append('\n'));
        }
        return block + assumed + text.closing(findings, "");
    }

    /** {@code file:line: severity: message [rule]}, as compilers write it. */
    static String lines(Verdict verdict) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < verdict.findings().size(); i++) {
            Finding finding = verdict.findings().get(i);
            String use = verdict.scheduler() == Scheduler.SLURM
                    ? AdviceText.options(finding.suggest())
                    : String.join(" and ", verdict.directives().get(i));
            lines.append(line(
                    verdict.script(),
                    Objects.requireNonNullElse(finding.line(), 1),
                    finding.severity(),
                    finding.message() + (use.isEmpty() ? "" : "; use " + use) + " [" + finding.rule() + "]"));
        }
        if (verdict.warns()) {
            verdict.assumed()
                    .forEach(what -> lines.append(line(verdict.script(), 1, Severity.NOTE, "assumed: " + what)));
        }
        return lines.toString();
    }

    /** The advice's own line of JSON, with the scheduler, the assumptions and each finding's directives added. */
    static String json(Verdict verdict, List<String> skipped, boolean why) {

        StringWriter text = new StringWriter();
        try (JsonParser from = JSON.createParser(AdviceJson.line(
                        verdict.script(), verdict.component(), verdict.request(), verdict.findings(), skipped, why));
                JsonGenerator to = JSON.createGenerator(text)) {
            for (JsonToken token = from.nextToken(); token != null; token = from.nextToken()) {
                if (token == JsonToken.END_OBJECT && from.getParsingContext().inRoot()) {
                    to.writeStringField("scheduler", verdict.scheduler().label());
                    strings(to, "assumed", verdict.assumed());
                } else if (token == JsonToken.END_OBJECT
                        && from.getParsingContext().inArray()
                        && from.getParsingContext().getNestingDepth() == 2
                        && "findings"
                                .equals(from.getParsingContext().getParent().getCurrentName())) {
                    strings(
                            to,
                            "directives",
                            verdict.directives().get(from.getParsingContext().getCurrentIndex()));
                }
                to.copyCurrentEvent(from);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static String line(String script, int number, Severity severity, String message) {
        return Safe.text(script + ":" + number + ": " + severity.label() + ": " + message) + "\n";
    }

    private static void strings(JsonGenerator json, String field, List<String> values) throws IOException {
        json.writeFieldName(field);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }
}
