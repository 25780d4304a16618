package sadvise.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.advice.Advice;
import sadvise.advice.Advisor;
import sadvise.advice.Draft;
import sadvise.advice.LimitFindings;
import sadvise.advice.Papers;
import sadvise.config.JobSettings;
import sadvise.config.Preferences;
import sadvise.config.ProfileFile;
import sadvise.config.Setting;
import sadvise.estimate.Experience;
import sadvise.file.TextFile;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.rule.Situation;
import sadvise.rule.profile.Profile;
import sadvise.script.Sbatch;
import sadvise.script.SubmitCommand;

/** Advises on scripts as the hook would at their submission. */
final class Checker {
    /** The largest script, which is also the most that the hook reads. */
    static final int MAX_SCRIPT_BYTES = 1 << 20;

    private final Session session;
    private final Knowledge knowledge;
    private final Experience experience;
    private final Advisor advisor;
    private final SiteLimits limits;
    private final List<Profile> profiles = new ArrayList<>();
    private final Set<String> noted = new HashSet<>();

    /** What sbatch would make of a script, and the advice for each of its heterogeneous components. */
    record Checked(Sbatch reading, List<Advice> components) {}

    Checker(Session session, Knowledge knowledge) {
        this.session = session;
        this.knowledge = knowledge;
        this.experience = knowledge.experience();
        this.advisor = session.advisor();
        this.limits = new SiteLimits(session, experience);
        for (String path : session.profilePaths()) {
            try {
                profiles.add(ProfileFile.read(Path.of(path)));
            } catch (InputException e) {
                session.terminal().note(e.getMessage() + " (this profile is ignored)");
            }
        }
    }

    /** The text of a script, with any byte order mark and CRLF left in. A dash names standard input. */
    static String read(Terminal terminal, String script) throws InputException {
        try {
            return script.equals("-")
                    ? TextFile.read(terminal.in(), "standard input", MAX_SCRIPT_BYTES)
                    : TextFile.read(Path.of(script), MAX_SCRIPT_BYTES);
        } catch (IOException e) {
            throw new InputException(script + ": " + TextFile.cause(e), e);
        } catch (InvalidPathException e) {
            throw new InputException(script + ": cannot be opened under this locale; set LANG to a UTF-8 one", e);
        }
    }

    /**
     * Checks a script's text.
     *
     * @param script its path as typed
     * @param sbatchWords options for sbatch, and then any arguments for the script
     */
    Checked check(String script, String text, List<String> sbatchWords) {
        Terminal terminal = session.terminal();
        List<String> arguments = withScript(script, sbatchWords);
        List<String> argv =
                Stream.concat(Stream.of("sbatch"), arguments.stream()).toList();
        Sbatch reading = Sbatch.read(text, script.equals("-") ? "" : script, arguments, terminal.environment());
        JobSettings settings = JobSettings.read(script, text, terminal.environment());
        settings.problems().stream()
                .filter(problem -> noted.add(problem.source() + problem.cause()))
                .forEach(problem -> terminal.note(problem + " (ignored)"));
        String chdir = reading.components()
                .get(0)
                .setting("chdir")
                .map(setting -> setting.value())
                .orElse("");
        Draft draft = new Draft(
                SubmitCommand.parse("sbatch", arguments),
                argv,
                terminal.workDir().toString(),
                chdir,
                text);
        List<Long> sizes =
                knowledge.receipts().isEmpty() && knowledge.cluster().nodes().isEmpty()
                        ? List.of()
                        : draft.inputPaths().stream().map(Checker::sizeOf).toList();
        List<Advice> components = new ArrayList<>();
        for (Sbatch.Component component : reading.components()) {
            Submission submission = draft.submission(knowledge.user(), knowledge.now(), component.request(), sizes);
            Preferences preferences = session.preferences(submission, knowledge.cluster(), settings);
            Situation situation = Situation.of(submission, knowledge.cluster(), preferences.tuning());
            Set<String> muted = preferences.get(Setting.MUTE);
            Papers papers = new Papers(
                    components.isEmpty() ? reading : null, false, session.site().script(), profiles);
            Advice advice = advisor.advise(
                    situation, experience, knowledge.hasHistory() ? muted : Advisor.withoutHistory(muted), papers);
            List<Finding> overLimits =
                    muted.contains(LimitFindings.NAME) ? List.of() : limits.on(situation, papers, settings.reason());
            components.add(new Advice(
                    situation,
                    Stream.concat(overLimits.stream(), advice.findings().stream())
                            .toList()));
        }
        return new Checked(reading, components);
    }

    static long sizeOf(String path) {
        File file = new File(path);
        return file.isFile() ? file.length() : -1;
    }

    /** Puts the script where sbatch expects it: after the options, and before its own arguments. */
    private static List<String> withScript(String script, List<String> words) {
        SubmitCommand command = SubmitCommand.parse("sbatch", words);
        int options = command.command().isEmpty()
                ? words.size()
                : words.size() - command.arguments().size() - 1;
        List<String> arguments = new ArrayList<>(words);
        if (!script.equals("-")) {
            arguments.add(options, script.startsWith("-") ? "./" + script : script);
        }
        return arguments;
    }
}
