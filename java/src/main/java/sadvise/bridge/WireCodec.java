package sadvise.bridge;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sadvise.bridge.HostReply.Action;
import sadvise.bridge.HostRequest.Choice;
import sadvise.bridge.HostRequest.FileText;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;

/** Turns calls and replies into frames and back, as {@code docs/protocol.md} lays out. */
final class WireCodec {
    /** Numbered from 0. */
    private static final List<Action> ACTIONS = List.of(Action.PROCEED, Action.ASK, Action.REFUSE);
    /** Numbered from 1, as 0 is no choice. */
    private static final List<Choice> CHOICES = List.of(Choice.APPLY, Choice.KEEP, Choice.CANCEL, Choice.UNDELIVERED);

    /** Numbered from 0. */
    private static final List<HostReply.Reason> REASONS =
            List.of(HostReply.Reason.NONE, HostReply.Reason.WANTED, HostReply.Reason.ACCEPTED);

    private WireCodec() {}

    static byte[] encode(HostRequest call) {
        if (call instanceof HostRequest.Submit submit) {
            return Frame.encode(Frame.SUBMIT, fieldsOf(submit));
        }
        if (call instanceof HostRequest.Outcome outcome) {
            return Frame.encode(
                    Frame.OUTCOME,
                    new FieldWriter()
                            .text(FieldTag.TICKET, outcome.ticket())
                            .number(
                                    FieldTag.CHOICE,
                                    outcome.choice() == null ? 0 : CHOICES.indexOf(outcome.choice()) + 1)
                            .text(FieldTag.JOB_ID, outcome.jobId()));
        }
        return Frame.encode(Frame.QUERY, new FieldWriter().text(FieldTag.TEXT, ((HostRequest.Query) call).text()));
    }

    static byte[] encode(HostReply reply) {
        FieldWriter fields = new FieldWriter();
        if (reply instanceof HostReply.Need need) {
            return Frame.encode(
                    Frame.NEED, fields.texts(FieldTag.READ, need.read()).texts(FieldTag.SIZE, need.size()));
        }
        if (reply instanceof HostReply.Verdict verdict) {
            fields.number(FieldTag.ACTION, ACTIONS.indexOf(verdict.action()))
                    .text(FieldTag.TEXT, verdict.text())
                    .text(FieldTag.TICKET, verdict.ticket())
                    .number(FieldTag.REASON, REASONS.indexOf(verdict.reason()));
            putOptions(fields, verdict.set());
            return Frame.encode(Frame.VERDICT, fields);
        }
        return Frame.encode(Frame.ANSWER, fields.text(FieldTag.TEXT, ((HostReply.Answer) reply).text()));
    }

    /** The frame that says why a call got no reply. */
    static byte[] rejection(String reason) {
        return Frame.encode(Frame.REJECTION, new FieldWriter().text(FieldTag.TEXT, reason));
    }

    /** Reads a call. The time that it has waited in the host comes off a submission's timeout. */
    static HostRequest decodeCall(Frame frame, Duration waited) throws ProtocolException {
        FieldReader fields = frame.fields();
        return switch (frame.kind()) {
            case Frame.SUBMIT -> submit(fields, waited);
            case Frame.OUTCOME -> {
                int choice = fields.number(FieldTag.CHOICE, CHOICES.size());
                yield new HostRequest.Outcome(
                        fields.text(FieldTag.TICKET),
                        choice == 0 ? null : CHOICES.get(choice - 1),
                        fields.text(FieldTag.JOB_ID));
            }
            case Frame.QUERY -> new HostRequest.Query(fields.text(FieldTag.TEXT));
            default -> throw new ProtocolException("frames of kind " + frame.kind() + " are not calls");
        };
    }

    /** Reads a reply, and throws a rejection's reason. */
    static HostReply decodeReply(byte[] bytes) throws ProtocolException {
        Frame frame = Frame.decode(bytes);
        FieldReader fields = frame.fields();
        return switch (frame.kind()) {
            case Frame.NEED -> new HostReply.Need(fields.texts(FieldTag.READ), fields.texts(FieldTag.SIZE));
            case Frame.VERDICT ->
                new HostReply.Verdict(
                        ACTIONS.get(fields.number(FieldTag.ACTION, ACTIONS.size() - 1)),
                        fields.text(FieldTag.TEXT),
                        options(fields),
                        fields.text(FieldTag.TICKET),
                        REASONS.get(fields.number(FieldTag.REASON, REASONS.size() - 1)));
            case Frame.ANSWER -> new HostReply.Answer(fields.text(FieldTag.TEXT));
            case Frame.REJECTION ->
                throw new ProtocolException("the host rejected the call: " + fields.text(FieldTag.TEXT));
            default -> throw new ProtocolException("frames of kind " + frame.kind() + " are not replies");
        };
    }

    private static FieldWriter fieldsOf(HostRequest.Submit submit) {
        FieldWriter fields = new FieldWriter()
                .text(FieldTag.PROGRAM, submit.program())
                .texts(FieldTag.ARGUMENT, submit.arguments())
                .flag(FieldTag.RESOLVED, submit.resolved() != null)
                .number(FieldTag.COMPONENT, submit.component())
                .text(FieldTag.WORK_DIR, submit.workDir())
                .flag(FieldTag.TERMINAL, submit.terminal())
                .flag(FieldTag.CAN_ASK, submit.canAsk())
                .number(FieldTag.COLUMNS, submit.columns())
                .group(FieldTag.USER_CONFIG, fieldsOf(submit.userConfig()))
                .number(FieldTag.TIMEOUT_MS, Math.max(0, submit.timeout().toMillis()));
        if (submit.resolved() != null) {
            putOptions(fields, submit.resolved());
        }
        for (List<SlurmOption> component : submit.earlier()) {
            FieldWriter group = new FieldWriter();
            putOptions(group, component);
            fields.group(FieldTag.EARLIER_COMPONENT, group);
        }
        submit.environment().forEach((name, value) -> fields.group(FieldTag.VARIABLE, pair(name, value)));
        for (FileText file : submit.read()) {
            fields.group(FieldTag.FILE_TEXT, fieldsOf(file));
        }
        for (InputPathSize file : submit.sized()) {
            fields.group(
                    FieldTag.FILE_SIZE,
                    new FieldWriter()
                            .text(FieldTag.PATH, file.path())
                            .number(FieldTag.BYTES, file.bytes())
                            .number(FieldTag.MODIFIED, file.modified())
                            .text(FieldTag.PROBLEM, file.complete() ? "" : "not all of it could be sized"));
        }
        return fields;
    }

    private static FieldWriter fieldsOf(FileText file) {
        FieldWriter fields = new FieldWriter().text(FieldTag.PATH, file.path()).text(FieldTag.PROBLEM, file.problem());
        return file.text() == null ? fields : fields.text(FieldTag.TEXT, file.text());
    }

    private static void putOptions(FieldWriter fields, List<SlurmOption> options) {
        for (SlurmOption option : options) {
            fields.group(FieldTag.OPTION, pair(option.name(), option.value()));
        }
    }

    private static FieldWriter pair(String name, String value) {
        return new FieldWriter().text(FieldTag.NAME, name).text(FieldTag.VALUE, value);
    }

    private static HostRequest.Submit submit(FieldReader fields, Duration waited) throws ProtocolException {
        Map<String, String> environment = new HashMap<>();
        for (FieldReader variable : fields.groups(FieldTag.VARIABLE)) {
            environment.putIfAbsent(variable.text(FieldTag.NAME), variable.text(FieldTag.VALUE));
        }
        List<FileText> read = new ArrayList<>();
        if (fields.has(FieldTag.LIKELY_SCRIPT)) {
            read.add(fileText(fields.group(FieldTag.LIKELY_SCRIPT)));
        }
        for (FieldReader file : fields.groups(FieldTag.FILE_TEXT)) {
            read.add(fileText(file));
        }
        List<InputPathSize> sized = new ArrayList<>();
        for (FieldReader file : fields.groups(FieldTag.FILE_SIZE)) {
            sized.add(new InputPathSize(
                    file.text(FieldTag.PATH),
                    file.number(FieldTag.BYTES),
                    file.text(FieldTag.PROBLEM).isEmpty(),
                    file.number(FieldTag.MODIFIED)));
        }
        List<List<SlurmOption>> earlier = new ArrayList<>();
        for (FieldReader component : fields.groups(FieldTag.EARLIER_COMPONENT)) {
            earlier.add(options(component));
        }
        long timeoutMillis = fields.number(FieldTag.TIMEOUT_MS, Integer.MAX_VALUE) - waited.toMillis();
        return new HostRequest.Submit(
                fields.text(FieldTag.PROGRAM),
                fields.texts(FieldTag.ARGUMENT),
                fields.flag(FieldTag.RESOLVED) ? options(fields) : null,
                fields.number(FieldTag.COMPONENT, Integer.MAX_VALUE),
                List.copyOf(earlier),
                fields.text(FieldTag.WORK_DIR),
                Collections.unmodifiableMap(environment),
                fields.flag(FieldTag.TERMINAL),
                fields.flag(FieldTag.CAN_ASK),
                fields.number(FieldTag.COLUMNS, Integer.MAX_VALUE),
                fileText(fields.group(FieldTag.USER_CONFIG)),
                List.copyOf(read),
                List.copyOf(sized),
                Duration.ofMillis(Math.max(0, timeoutMillis)));
    }

    private static FileText fileText(FieldReader file) {
        return new FileText(
                file.text(FieldTag.PATH),
                file.has(FieldTag.TEXT) ? file.text(FieldTag.TEXT) : null,
                file.text(FieldTag.PROBLEM));
    }

    private static List<SlurmOption> options(FieldReader fields) throws ProtocolException {
        List<SlurmOption> options = new ArrayList<>();
        for (FieldReader option : fields.groups(FieldTag.OPTION)) {
            options.add(new SlurmOption(option.text(FieldTag.NAME), option.text(FieldTag.VALUE)));
        }
        return List.copyOf(options);
    }
}
