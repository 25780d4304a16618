package sadvise.bridge;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sadvise.bridge.Call.Choice;
import sadvise.bridge.Call.FileSize;
import sadvise.bridge.Call.FileText;
import sadvise.bridge.Reply.Action;
import sadvise.job.Option;

/** Turns calls and replies into frames and back, as {@code docs/protocol.md} lays out. */
final class Wire {
    /** Numbered from 0. */
    private static final List<Action> ACTIONS = List.of(Action.PROCEED, Action.ASK, Action.REFUSE);
    /** Numbered from 1, as 0 is no choice. */
    private static final List<Choice> CHOICES = List.of(Choice.APPLY, Choice.KEEP, Choice.CANCEL);

    private Wire() {}

    static byte[] encode(Call call) {
        if (call instanceof Call.Submit submit) {
            return Frame.encode(Frame.SUBMIT, fieldsOf(submit));
        }
        if (call instanceof Call.Outcome outcome) {
            return Frame.encode(
                    Frame.OUTCOME,
                    new FieldWriter()
                            .text(Tag.TICKET, outcome.ticket())
                            .number(Tag.CHOICE, outcome.choice() == null ? 0 : CHOICES.indexOf(outcome.choice()) + 1)
                            .text(Tag.JOB_ID, outcome.jobId()));
        }
        return Frame.encode(Frame.QUERY, new FieldWriter().text(Tag.TEXT, ((Call.Query) call).text()));
    }

    static byte[] encode(Reply reply) {
        FieldWriter fields = new FieldWriter();
        if (reply instanceof Reply.Need need) {
            return Frame.encode(Frame.NEED, fields.texts(Tag.READ, need.read()).texts(Tag.SIZE, need.size()));
        }
        if (reply instanceof Reply.Verdict verdict) {
            fields.number(Tag.ACTION, ACTIONS.indexOf(verdict.action()))
                    .text(Tag.TEXT, verdict.text())
                    .text(Tag.TICKET, verdict.ticket());
            putOptions(fields, verdict.set());
            return Frame.encode(Frame.VERDICT, fields);
        }
        return Frame.encode(Frame.ANSWER, fields.text(Tag.TEXT, ((Reply.Answer) reply).text()));
    }

    /** The frame that says why a call got no reply. */
    static byte[] rejection(String reason) {
        return Frame.encode(Frame.REJECTION, new FieldWriter().text(Tag.TEXT, reason));
    }

    /** Reads a call. The time that it has waited in the host comes off a submission's patience. */
    static Call decodeCall(Frame frame, Duration waited) throws ProtocolException {
        Fields fields = frame.fields();
        return switch (frame.kind()) {
            case Frame.SUBMIT -> submit(fields, waited);
            case Frame.OUTCOME -> {
                int choice = fields.number(Tag.CHOICE, CHOICES.size());
                yield new Call.Outcome(
                        fields.text(Tag.TICKET), choice == 0 ? null : CHOICES.get(choice - 1), fields.text(Tag.JOB_ID));
            }
            case Frame.QUERY -> new Call.Query(fields.text(Tag.TEXT));
            default -> throw new ProtocolException("frames of kind " + frame.kind() + " are not calls");
        };
    }

    /** The file that the shim took for the script. It has no text when the shim made no guess. */
    static FileText likelyScript(Frame frame) throws ProtocolException {
        return fileText(frame.fields().group(Tag.LIKELY_SCRIPT));
    }

    /** Reads a reply, and throws a rejection's reason. */
    static Reply decodeReply(byte[] bytes) throws ProtocolException {
        Frame frame = Frame.decode(bytes);
        Fields fields = frame.fields();
        return switch (frame.kind()) {
            case Frame.NEED -> new Reply.Need(fields.texts(Tag.READ), fields.texts(Tag.SIZE));
            case Frame.VERDICT ->
                new Reply.Verdict(
                        ACTIONS.get(fields.number(Tag.ACTION, ACTIONS.size() - 1)),
                        fields.text(Tag.TEXT),
                        options(fields),
                        fields.text(Tag.TICKET));
            case Frame.ANSWER -> new Reply.Answer(fields.text(Tag.TEXT));
            case Frame.REJECTION ->
                throw new ProtocolException("the host turned the call away: " + fields.text(Tag.TEXT));
            default -> throw new ProtocolException("frames of kind " + frame.kind() + " are not replies");
        };
    }

    private static FieldWriter fieldsOf(Call.Submit submit) {
        FieldWriter fields = new FieldWriter()
                .text(Tag.PROGRAM, submit.program())
                .texts(Tag.ARGUMENT, submit.arguments())
                .flag(Tag.RESOLVED, submit.resolved() != null)
                .number(Tag.COMPONENT, submit.component())
                .text(Tag.WORK_DIR, submit.workDir())
                .flag(Tag.TERMINAL, submit.terminal())
                .flag(Tag.CAN_ASK, submit.canAsk())
                .number(Tag.COLUMNS, submit.columns())
                .group(Tag.USER_CONFIG, fieldsOf(submit.userConfig()))
                .number(Tag.PATIENCE_MS, Math.max(0, submit.patience().toMillis()));
        if (submit.resolved() != null) {
            putOptions(fields, submit.resolved());
        }
        submit.environment().forEach((name, value) -> fields.group(Tag.VARIABLE, pair(name, value)));
        for (FileText file : submit.read()) {
            fields.group(Tag.FILE_TEXT, fieldsOf(file));
        }
        for (FileSize file : submit.sized()) {
            fields.group(
                    Tag.FILE_SIZE, new FieldWriter().text(Tag.PATH, file.path()).number(Tag.BYTES, file.bytes()));
        }
        return fields;
    }

    private static FieldWriter fieldsOf(FileText file) {
        FieldWriter fields = new FieldWriter().text(Tag.PATH, file.path()).text(Tag.PROBLEM, file.problem());
        return file.text() == null ? fields : fields.text(Tag.TEXT, file.text());
    }

    private static void putOptions(FieldWriter fields, List<Option> options) {
        for (Option option : options) {
            fields.group(Tag.OPTION, pair(option.name(), option.value()));
        }
    }

    private static FieldWriter pair(String name, String value) {
        return new FieldWriter().text(Tag.NAME, name).text(Tag.VALUE, value);
    }

    private static Call.Submit submit(Fields fields, Duration waited) throws ProtocolException {
        Map<String, String> environment = new HashMap<>();
        for (Fields variable : fields.groups(Tag.VARIABLE)) {
            environment.putIfAbsent(variable.text(Tag.NAME), variable.text(Tag.VALUE));
        }
        List<FileText> read = new ArrayList<>();
        for (Fields file : fields.groups(Tag.FILE_TEXT)) {
            read.add(fileText(file));
        }
        List<FileSize> sized = new ArrayList<>();
        for (Fields file : fields.groups(Tag.FILE_SIZE)) {
            sized.add(new FileSize(file.text(Tag.PATH), file.number(Tag.BYTES)));
        }
        long patienceMillis = fields.number(Tag.PATIENCE_MS, Integer.MAX_VALUE) - waited.toMillis();
        return new Call.Submit(
                fields.text(Tag.PROGRAM),
                fields.texts(Tag.ARGUMENT),
                fields.flag(Tag.RESOLVED) ? options(fields) : null,
                fields.number(Tag.COMPONENT, Integer.MAX_VALUE),
                fields.text(Tag.WORK_DIR),
                Collections.unmodifiableMap(environment),
                fields.flag(Tag.TERMINAL),
                fields.flag(Tag.CAN_ASK),
                fields.number(Tag.COLUMNS, Integer.MAX_VALUE),
                fileText(fields.group(Tag.USER_CONFIG)),
                List.copyOf(read),
                List.copyOf(sized),
                Duration.ofMillis(Math.max(0, patienceMillis)));
    }

    private static FileText fileText(Fields file) {
        return new FileText(
                file.text(Tag.PATH), file.has(Tag.TEXT) ? file.text(Tag.TEXT) : null, file.text(Tag.PROBLEM));
    }

    private static List<Option> options(Fields fields) throws ProtocolException {
        List<Option> options = new ArrayList<>();
        for (Fields option : fields.groups(Tag.OPTION)) {
            options.add(new Option(option.text(Tag.NAME), option.text(Tag.VALUE)));
        }
        return List.copyOf(options);
    }
}
