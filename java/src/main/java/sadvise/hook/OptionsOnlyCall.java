package sadvise.hook;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.bridge.HostRequest;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.settings.JobSettings;

/** A call without what a user can make slow to read: their script, config and profiles, and long arguments. */
final class OptionsOnlyCall {
    private static final int MOST_ARGUMENTS = 256;
    private static final int LONGEST_TEXT = 4_096;
    private static final int MOST_REASON_LINES = 8;
    private static final Set<String> VARIABLES = Set.of("SADVISE_REASON", "SADVISE_OUTPUT", "TERM", "NO_COLOR");

    private OptionsOnlyCall() {}

    /** It gets no advice, and keeps a reason that the script gives. */
    static HostRequest.Submit of(HostRequest.Submit call, List<SlurmOption> resolved) {
        Map<String, String> environment = new HashMap<>(Map.of("SADVISE_ADVISED", ""));
        String comments = call.read().stream()
                .map(HostRequest.FileText::text)
                .filter(text -> text != null && text.contains("sadvise:"))
                .flatMap(String::lines)
                .filter(line -> line.length() <= LONGEST_TEXT && line.contains("sadvise:") && line.contains("reason"))
                .limit(MOST_REASON_LINES)
                .collect(Collectors.joining("\n"));
        environment.put(
                "SADVISE_REASON", JobSettings.read("", comments, Map.of()).reason());
        for (String name : VARIABLES) {
            Optional.ofNullable(call.environment().get(name)).ifPresent(value -> environment.put(name, cut(value)));
        }
        List<String> arguments = call.arguments().stream()
                .limit(MOST_ARGUMENTS)
                .map(OptionsOnlyCall::cut)
                .toList();
        // With these the host asks the shim for no file and no size.
        List<HostRequest.FileText> unread = Stream.concat(
                        Stream.of("/dev/stdin"),
                        SubmitCommandLine.parse(call.program(), arguments.subList(1, arguments.size()))
                                .scriptPath(call.workDir())
                                .stream())
                .map(path -> new HostRequest.FileText(path, null, ""))
                .toList();
        List<InputPathSize> unsized = List.of(new InputPathSize("", -1, false));
        return new HostRequest.Submit(
                call.program(),
                arguments,
                resolved.stream()
                        .map(option ->
                                option.name().equals("wrap") ? new SlurmOption("wrap", cut(option.value())) : option)
                        .toList(),
                call.component(),
                call.earlier(),
                call.workDir(),
                environment,
                call.terminal(),
                false,
                call.columns(),
                new HostRequest.FileText("", null, ""),
                unread,
                unsized,
                call.timeout());
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT);
    }
}
