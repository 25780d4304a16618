package sadvise.cli.advise;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.daemon.Daemon;
import sadvise.engine.Advice;
import sadvise.job.InputException;
import sadvise.job.SlurmOption;
import sadvise.render.text.MessageText;
import sadvise.script.option.GivenOption;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.system.TextFile;
import sadvise.system.terminal.Prompt;
import sadvise.system.terminal.Terminal;

/** The first step of {@code submit}: advises, and tells the launcher's script what to add to sbatch's arguments. */
final class SubmitPlanCommand {
    static final int MOST_RETRIES = 20;

    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final CommandSession session;
    private final Terminal terminal;

    /** Where {@code --retry} is among the words, how many of them it takes, and its count. */
    private record Retry(int at, int words, int count) {}

    /** The site's service, or one in this process. */
    private interface Host {
        HostReply answer(HostRequest call);
    }

    SubmitPlanCommand(CommandSession session) {
        this.session = session;
        this.terminal = session.terminal();
    }

    /** The line for the script: a verb, four numbers, and options. */
    String plan(boolean fromStdin, List<String> typed) {
        Retry retry;
        try {
            retry = findRetry(typed);
        } catch (InputException e) {
            terminal.note(String.valueOf(e.getMessage()));
            return "misuse";
        }
        List<String> words = Stream.concat(
                        typed.stream().limit(retry.at), typed.stream().skip(retry.at + (long) retry.words))
                .toList();
        SubmitCommandLine command = SubmitCommandLine.parse("sbatch", words);
        boolean submits = Stream.of("help", "usage", "version", "external")
                .allMatch(option -> command.value(option).isEmpty());
        boolean usesStdin = command.command().isEmpty() && command.wrap().isEmpty();
        if (submits
                && usesStdin
                && !fromStdin
                && SbatchReading.read(null, "", words, Map.of()).problems().isEmpty()) {
            return "needs-stdin";
        }
        SbatchInvocation job = SbatchInvocation.read(terminal, words, fromStdin);
        Optional<List<SlurmOption>> options = submits && job.isKnown() ? advise(job) : Optional.of(List.of());
        if (submits && !job.reading().problems().isEmpty() && terminal.errIsTerminal()) {
            job.reading().problems().stream()
                    .limit(Advice.MOST_AT_SUBMISSION)
                    .forEach(problem -> terminal.note(
                            (problem.line() == null ? "" : "line " + problem.line() + ": ") + problem.cause()));
        }
        int insertAt = SbatchArguments.scriptIndex(words);
        if (insertAt > 0 && words.get(insertAt - 1).equals("--")) {
            insertAt--;
        }
        return options.isEmpty()
                ? "cancel"
                : "proceed " + insertAt + " " + retry.at + " " + retry.words + " " + retry.count
                        + options.get().stream().map(option -> " " + option).collect(Collectors.joining());
    }

    /** The options to add; empty when the user cancels. */
    private Optional<List<SlurmOption>> advise(SbatchInvocation job) {
        CommandSession quiet = session.quiet();
        if (quiet.hasService()) {
            return exchange(job, call -> {
                try {
                    return quiet.callService(call, TIMEOUT.plusSeconds(1));
                } catch (InputException down) {
                    return HostReply.Verdict.SILENT;
                }
            });
        }
        long uid = new UnixSystem().getUid();
        try (Daemon service = Daemon.forOneSubmission(
                session.siteFile(), terminal.environment(), terminal.clock(), MessageText::of)) {
            return exchange(job, call -> service.answer(uid, call));
        }
    }

    private Optional<List<SlurmOption>> exchange(SbatchInvocation job, Host host) {
        List<SbatchReading.Component> components = job.reading().components();
        HostReply.Verdict verdict = HostReply.Verdict.SILENT;
        for (int i = 0; i < components.size(); i++) {
            // An option on the command line would go to the last component alone, so a heterogeneous job is only
            // advised.
            List<SlurmOption> resolved = components.size() > 1
                    ? null
                    : components.get(i).options().values().stream()
                            .map(GivenOption::option)
                            .toList();
            verdict = host.answer(call(job, resolved, i)) instanceof HostReply.Verdict last
                    ? last
                    : HostReply.Verdict.SILENT;
            terminal.err().print(verdict.text());
            terminal.err().flush();
        }
        if (verdict.action() != HostReply.Action.ASK) {
            return Optional.of(verdict.set());
        }
        HostRequest.Choice choice = Prompt.ask();
        host.answer(new HostRequest.Outcome(verdict.ticket(), choice, ""));
        return choice == HostRequest.Choice.CANCEL
                ? Optional.empty()
                : Optional.of(choice == HostRequest.Choice.APPLY ? verdict.set() : List.of());
    }

    private HostRequest.Submit call(SbatchInvocation job, @Nullable List<SlurmOption> resolved, int component) {
        ParsedSubmission parsed = job.parsed();
        List<HostRequest.FileText> read = Stream.concat(
                        Stream.of(new HostRequest.FileText(
                                parsed.command().scriptPath(parsed.workDir()).orElse("/dev/stdin"),
                                parsed.scriptText(),
                                "")),
                        session.quiet().profilePaths().stream().map(SubmitPlanCommand::read))
                .toList();
        Map<String, String> environment = new HashMap<>(terminal.environment());
        environment.keySet().removeIf(name -> !name.matches("SBATCH_.*|SADVISE_.*|NO_COLOR|TERM|HOME"));
        return new HostRequest.Submit(
                "sadvise",
                parsed.argv(),
                resolved,
                component,
                List.of(),
                parsed.workDir(),
                environment,
                terminal.errIsTerminal(),
                terminal.errIsTerminal() && Prompt.isPossible(),
                terminal.columns(),
                read(session.configFile().toString()),
                read,
                job.inputSizes(),
                TIMEOUT);
    }

    private static HostRequest.FileText read(String path) {
        try {
            return new HostRequest.FileText(path, TextFile.config(Path.of(path)).orElse(null), "");
        } catch (InputException e) {
            return new HostRequest.FileText(path, null, TextFile.cause(Path.of(path), e));
        }
    }

    private static Retry findRetry(List<String> words) throws InputException {
        for (int i = 0; i < words.size(); i++) {
            boolean joined = words.get(i).startsWith("--retry=");
            if ((joined || words.get(i).equals("--retry"))
                    && SubmitCommandLine.parse("sbatch", words.subList(0, i))
                            .command()
                            .isEmpty()) {
                String count = joined
                        ? words.get(i).substring("--retry=".length())
                        : i + 1 < words.size() ? words.get(i + 1) : "";
                if (!count.matches("\\d{1,2}") || Integer.parseInt(count) > MOST_RETRIES) {
                    throw new InputException(
                            "--retry takes a count from 0 to " + MOST_RETRIES + ", not \"" + count + "\"");
                }
                return new Retry(i, joined ? 1 : 2, Integer.parseInt(count));
            }
        }
        return new Retry(0, 0, 0);
    }
}
