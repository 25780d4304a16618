package sadvise.render.text;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.policy.Limit;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** What a site's limit did to a job, and the way through. */
public final class RulingText {
    private final TerminalStyle style;

    public RulingText(TerminalStyle style) {
        this.style = style;
    }

    /**
     * Empty for a job that an earlier override let through.
     *
     * @param program the submitting command, for the example of an override
     * @param onRecord whether a reason that was given has been stored
     */
    public String of(Ruling ruling, String title, String program, boolean onRecord) {
        Limit limit = ruling.limit();
        String name = "the site's limit \"" + limit.name() + "\"";
        AdviceText text = new AdviceText(style);
        if (ruling.result() == Ruling.Result.WAIVED) {
            return "";
        }
        if (ruling.result() == Ruling.Result.JUSTIFIED) {
            return text.line(title + " may pass " + name
                    + (onRecord
                            ? "; your reason is on record, and holds for like jobs up to this size for "
                                    + period(limit.overrideFor())
                            : " this once; your reason is not on record"));
        }
        String heading = ruling.result().stops()
                ? title + " was not submitted: it is over " + name
                : title + (ruling.result() == Ruling.Result.CAPPED ? " was lowered to " : " is over ") + name;
        Severity severity = ruling.result().stops() ? Severity.ERROR : Severity.WARNING;
        List<Finding> rows = ruling.violations().stream()
                .map(excess -> Finding.of(limit.name(), severity, excess.topic(), excess.message(), 1)
                        .suggesting(excess.fixes()))
                .toList();
        String way = switch (ruling.result()) {
            case CAPPED -> "To keep your own request next time, give a reason: ";
            case NEEDS_REASON -> "To submit it as it is, give a reason: ";
            default -> "";
        };
        return text.line(heading)
                + text.rows(rows, false)
                + paragraphs(
                        ruling.note(),
                        limit.message(),
                        limit.link(),
                        way.strip(),
                        ruling.result() == Ruling.Result.REFUSED ? "Only an admin can override this limit." : "")
                + (way.isEmpty() ? "" : "    SADVISE_REASON=\"why it needs this\" " + Escapes.text(program) + " ...\n");
    }

    private String paragraphs(String... texts) {
        return Stream.of(texts)
                .flatMap(String::lines)
                .filter(text -> !text.isBlank())
                .map(text -> style.paragraph(text, 2, 2))
                .collect(Collectors.joining());
    }

    private static String period(Duration length) {
        return length.toDays() > 0 ? Plural.of(length.toDays(), "day") : Durations.format(length);
    }
}
