package sadvise.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.advice.Advice;
import sadvise.job.InputException;
import sadvise.render.AdviceJson;
import sadvise.render.AdviceText;
import sadvise.render.Safe;
import sadvise.render.Style;

@Command(
        name = "check",
        description = "Advise on job scripts without submitting them.",
        customSynopsis = "sadvise check [OPTIONS] SCRIPT... [-- SBATCH_OPTIONS [ARGUMENTS]]",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise check align.sh",
            "  sadvise check --why align.sh -- --mem=64G sample42.fq",
            "  sadvise check --history jobs.txt --cluster nodes.txt align.sh",
            "  sadvise check --format lines jobs/*.sh",
            "",
            "Exits 0 with no warning, 1 with warnings, and 2 on bad usage or input."
        })
final class CheckCommand extends Subcommand {
    enum Format {
        TEXT,
        JSON,
        LINES
    }

    @Parameters(paramLabel = "SCRIPT", description = "A job script of up to 1 MiB, or - for standard input.")
    List<String> operands = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "text (the default), json (a line for each script), or lines (file:line: message, for editors).")
    Format format = Format.TEXT;

    @Option(names = "--why", description = "Show the runs that were compared, and each step to the number.")
    boolean why;

    @Mixin
    Sources sources = new Sources();

    @Override
    int run(Session session) throws InputException {
        SbatchWords words = SbatchWords.split(operands, spec);
        if (words.own().isEmpty()) {
            throw new InputException("name a script to check, as in: sadvise check job.sh");
        }
        Terminal terminal = session.terminal();
        Knowledge knowledge = null;
        Checker checker = null;
        int status = FINE;
        for (String script : words.own()) {
            String text;
            try {
                text = Checker.read(terminal, script);
            } catch (InputException e) {
                terminal.note(String.valueOf(e.getMessage()));
                terminal.out()
                        .print(
                                format == Format.JSON
                                        ? AdviceJson.failure(script, String.valueOf(e.getMessage())) + "\n"
                                        : "");
                status = BAD_INPUT;
                continue;
            }
            if (knowledge == null || checker == null) {
                knowledge = sources.loadWhatThereIs(session);
                knowledge.skipped().forEach(what -> terminal.note("skipped " + what));
                checker = new Checker(session, knowledge);
            }
            List<Advice> components =
                    checker.check(script, text, words.forSbatch()).components();
            for (int i = 0; i < components.size(); i++) {
                Advice advice = components.get(i);
                terminal.out()
                        .print(
                                switch (format) {
                                    case JSON ->
                                        AdviceJson.line(
                                                        script,
                                                        i,
                                                        advice.situation().request(),
                                                        advice.findings(),
                                                        knowledge.skipped(),
                                                        why)
                                                + "\n";
                                    case LINES -> lines(script, advice);
                                    case TEXT ->
                                        text(
                                                terminal.style(),
                                                script + (components.size() > 1 ? ", component " + i : ""),
                                                script,
                                                advice);
                                });
                status = Math.max(status, advice.warns() ? WARNINGS : FINE);
            }
        }
        return status;
    }

    private String text(Style style, String title, String script, Advice advice) {
        AdviceText text = new AdviceText(style);
        return advice.findings().isEmpty()
                ? text.line(title + ": nothing to advise")
                : text.block(title, advice.findings(), script.equals("-") ? "" : script, why);
    }

    private static String lines(String script, Advice advice) {
        return advice.findings().stream()
                .map(finding -> Safe.text(script + ":" + Objects.requireNonNullElse(finding.line(), 1) + ": "
                                + finding.severity().label() + ": " + finding.message()
                                + (finding.suggest().isEmpty() ? "" : "; use " + AdviceText.options(finding.suggest()))
                                + " [" + finding.rule() + "]")
                        + "\n")
                .collect(Collectors.joining());
    }
}
