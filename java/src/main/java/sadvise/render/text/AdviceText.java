package sadvise.render.text;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Change;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** Findings as a person reads them: what is wrong, the evidence, and an option to paste. */
public final class AdviceText {

    static final int INDENT = 10;
    private static final int GAP = 3;

    private final TerminalStyle style;

    public AdviceText(TerminalStyle style) {
        this.style = style;
    }

    /**
     * A heading, the findings and a closing line.
     *
     * @param script a path that {@code sadvise fix} can take, or empty
     */
    public String block(String title, List<Finding> findings, String script, boolean why) {
        return heading(title, findings) + rows(findings, why) + closing(findings, script);
    }

    public String heading(String title, List<Finding> findings) {
        int runs = findings.stream()
                .map(Finding::basis)
                .filter(Objects::nonNull)
                .mapToInt(Finding.Basis::runs)
                .max()
                .orElse(0);
        String runsOf = findings.stream()
                .map(Finding::basis)
                .filter(Objects::nonNull)
                .map(Finding.Basis::runsOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("it");
        return line(title
                + (runs == 0 ? "" : ", judged on your last " + (runs == 1 ? "run" : runs + " runs") + " of " + runsOf));
    }

    /** One message under sadvise's name. */
    public String line(String text) {
        return style.bold("sadvise:")
                + style.paragraph("sadvise: " + text, 0, 2).substring("sadvise:".length());
    }

    /** Advice that has been passed over several times, in one line. */
    public String reminder(String title, List<Finding> findings) {
        String options = options(findings.stream()
                .flatMap(finding -> finding.suggest().stream())
                .distinct()
                .toList());
        return style.bold("sadvise:")
                + Escapes.text(" " + title + ": as before, "
                        + (options.isEmpty() ? message(findings.get(0)) : "consider " + options))
                + "\n";
    }

    public String rows(List<Finding> findings, boolean why) {
        Set<Change> said = new HashSet<>();
        int longest = findings.stream()
                .mapToInt(finding -> message(finding).length())
                .max()
                .orElse(0);
        int widest = findings.stream()
                .mapToInt(finding -> options(finding.suggest()).length())
                .max()
                .orElse(0);
        int column = INDENT + longest + GAP + widest <= style.width() ? longest : 0;
        StringBuilder text = new StringBuilder();
        for (Finding finding : findings) {
            String options =
                    options(finding.suggest().stream().filter(said::add).toList());
            List<String> lines = style.wrap(message(finding), INDENT);
            int last = lines.get(lines.size() - 1).length();
            String label = finding.topic().label();
            text.append("  ")
                    .append(style.by(finding.severity(), label))
                    .append(" ".repeat(INDENT - 2 - label.length()))
                    .append(String.join("\n" + " ".repeat(INDENT), lines));
            if (!options.isEmpty()) {
                boolean fits = INDENT + last + GAP + options.length() <= style.width();
                String pasted = String.join("\n" + " ".repeat(INDENT), style.wrap(options, INDENT));
                text.append(fits ? " ".repeat(Math.max(0, column - last) + GAP) : "\n" + " ".repeat(INDENT))
                        .append(style.green(pasted));
            }
            text.append('\n');
            GainText.of(finding.gain(), finding.suggest())
                    .forEach(clause -> text.append(style.paragraph(clause, INDENT, INDENT)));
            if (why && finding.basis() != null) {
                finding.basis()
                        .steps()
                        .get()
                        .forEach(step -> text.append(style.paragraph(step, INDENT + 2, INDENT + 4)));
            }
        }
        return text.toString();
    }

    public String closing(List<Finding> findings, String script) {
        String record = trackRecord(findings);
        List<Finding> open = findings.stream()
                .filter(finding -> finding.hasEdit() || !finding.suggest().isEmpty())
                .toList();
        boolean fixable = !script.isEmpty() && !open.isEmpty();
        // fix changes a count of tasks or GPUs only for a rule that is named.
        String only =
                open.stream().anyMatch(finding -> finding.suggest().stream().anyMatch(Change::mayChangeTasksOrGpus))
                        ? "--only " + ruleNames(open).replace(' ', ',') + " "
                        : "";
        String fix = fixable ? "To apply it: sadvise fix " + only + Escapes.shellWord(script) : "";
        String more = "More: sadvise explain " + ruleNames(findings);
        String text = record + (fixable ? fix + "  " : "") + more;
        if (text.length() + 2 <= Math.min(style.width(), TerminalStyle.PLAIN.width())) {
            return style.aside(text);
        }
        // A command is broken across lines only when it is wider than the terminal.
        String parts = Stream.of(record.strip(), fix, more)
                .filter(part -> !part.isEmpty())
                .map(part -> style.paragraph(part, 2, 4))
                .collect(Collectors.joining());
        return style.dim(parts.stripTrailing()) + "\n";
    }

    /** The text of an inbox entry from store version 2, as lines that fit this terminal. */
    public List<String> refit(String text) {
        return text.lines()
                .map(line -> {
                    int indent = line.length() - line.stripLeading().length();
                    return style.paragraph(
                            line.length() > style.width()
                                    ? line.strip().replaceAll(" {4,}(?=--)", " ".repeat(GAP))
                                    : line.strip(),
                            indent,
                            line.matches("  [a-z]+  .*|  request .*") ? INDENT : indent + 2);
                })
                .toList();
    }

    /** Changes as they are typed. */
    public static String options(List<Change> changes) {
        return Escapes.text(changes.stream()
                .map(change -> Escapes.shellWord(change.option().toString()))
                .collect(Collectors.joining(" ")));
    }

    /** The record of the first finding that has one, named by its topic unless it leads. */
    private static String trackRecord(List<Finding> findings) {
        for (Finding finding : findings) {
            Finding.Basis basis = finding.basis();
            if (basis != null && basis.tried() > 0) {
                String subject = finding.equals(findings.get(0))
                        ? "Advice"
                        : "On " + finding.topic().label() + ", advice";
                return subject + " like this held for " + basis.held() + " of your last "
                        + Plural.of(basis.tried(), "run") + ". ";
            }
        }
        return "";
    }

    private static String ruleNames(List<Finding> findings) {
        return findings.stream().map(Finding::rule).distinct().collect(Collectors.joining(" "));
    }

    private static String message(Finding finding) {
        return Escapes.text((finding.line() == null ? "" : "line " + finding.line() + ": ") + finding.message());
    }
}
