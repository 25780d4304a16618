package sadvise.render.text;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.job.SlurmOption;
import sadvise.notify.MessagePart;
import sadvise.policy.Ruling;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** What a user is told of a submission, at the time or later in the inbox. */
public final class MessageText {
    private final TerminalStyle style;
    private final AdviceText text;

    private MessageText(TerminalStyle style) {
        this.style = style;
        this.text = new AdviceText(style);
    }

    public static String of(List<MessagePart> message, TerminalStyle style) {
        return message.stream().map(new MessageText(style)::part).collect(Collectors.joining());
    }

    private String part(MessagePart part) {
        if (part instanceof MessagePart.Note note) {
            return text.line(note.text()) + paragraphs(Stream.of(note.remedy()));
        }
        if (part instanceof MessagePart.Urgent note) {
            return text.line(note.text()) + paragraphs(Stream.of(note.remedy()));
        }
        if (part instanceof MessagePart.Findings advice) {
            return advice.reminder()
                    ? text.reminder(advice.title(), advice.findings())
                    : text.block(advice.title(), advice.findings(), advice.script(), false);
        }
        if (part instanceof MessagePart.Workflow run) {
            return WorkflowText.of(run, style);
        }
        if (part instanceof MessagePart.Changes changes) {
            String options =
                    changes.options().stream().map(SlurmOption::toString).collect(Collectors.joining(" "));
            return text.line(
                    changes.offered()
                            ? "applying would set " + options
                            : "submitting " + changes.title() + " with " + options
                                    + (changes.hasScript() ? "; the script is unchanged" : ""));
        }
        if (part instanceof MessagePart.Watched watched) {
            return WatchText.of(watched, style);
        }
        return limit((MessagePart.LimitResult) part);
    }

    /** What a site's limit did to a job, and how to submit it all the same. */
    private String limit(MessagePart.LimitResult limit) {
        String name = "the site's limit \"" + limit.limit() + "\"";
        Ruling.Result result = limit.result();
        if (result == Ruling.Result.JUSTIFIED) {
            return text.line(limit.title() + " may exceed " + name
                    + (limit.overrideMinutes() > 0
                            ? "; your reason is on record, and holds for similar jobs up to this size for "
                                    + period(Duration.ofMinutes(limit.overrideMinutes()))
                            : " this once; your reason is not on record"));
        }
        String heading = result.stops()
                ? " was not submitted: it is over "
                : result == Ruling.Result.CAPPED ? " was lowered to " : " is over ";
        String remedy = switch (result) {
            case CAPPED -> "To keep your own request next time, give a reason:";
            case NEEDS_REASON -> "To submit it as it is, give a reason:";
            case REFUSED -> "Only an admin can override this limit.";
            default -> "";
        };
        return text.line(limit.title() + heading + name)
                + text.rows(limit.violations(), false)
                + paragraphs(Stream.concat(limit.notes().stream(), Stream.of(remedy)))
                + (remedy.endsWith(":")
                        ? "    SADVISE_REASON=\"why it needs this\" " + Escapes.text(limit.program()) + " ...\n"
                        : "");
    }

    private String paragraphs(Stream<String> texts) {
        return texts.flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> style.paragraph(line, 2, 2))
                .collect(Collectors.joining());
    }

    private static String period(Duration length) {
        return length.toDays() > 0 ? Plural.of(length.toDays(), "day") : Durations.format(length);
    }
}
