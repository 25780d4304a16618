package sadvise.analysis.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.config.ProfileFile;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserData;
import sadvise.engine.Advice;
import sadvise.engine.LimitFindings;
import sadvise.engine.RuleInputs;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.profile.Profile;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.system.terminal.Terminal;

/** Advises on scripts as the hook would at their submission. */
public final class ScriptChecker {

    private final CommandSession session;
    private final UserData userData;
    private final UserHistory history;
    private final RuleRunner advisor;
    private final SiteLimits limits;
    private final List<Profile> profiles = new ArrayList<>();
    private final Set<String> noted = new HashSet<>();

    /** What sbatch would make of a script, and the advice for each of its heterogeneous components. */
    public record Checked(SbatchReading reading, List<Advice> components) {}

    public ScriptChecker(CommandSession session, UserData userData) {
        this.session = session;
        this.userData = userData;
        this.history = userData.history();
        this.advisor = session.advisor();
        this.limits = new SiteLimits(session, history);
        for (String path : session.profilePaths()) {
            try {
                profiles.add(ProfileFile.read(Path.of(path)));
            } catch (InputException e) {
                session.terminal().note(e.getMessage() + " (this profile is ignored)");
            }
        }
    }

    /** Checks a script's text. The script is its path as typed, or a dash for standard input. */
    public Checked check(String script, String text, SbatchArguments words) {
        Terminal terminal = session.terminal();
        SbatchInvocation job =
                SbatchInvocation.of(terminal, script.equals("-") ? words.forSbatch() : words.submitting(script), text);
        SbatchReading reading = job.reading();
        JobSettings settings = JobSettings.read(script, text, terminal.environment());
        settings.problems().stream()
                .filter(problem -> noted.add(problem.source() + problem.cause()))
                .forEach(problem -> terminal.note(problem + " (ignored)"));

        List<Long> sizes =
                userData.records().isEmpty() && userData.cluster().nodes().isEmpty() ? List.of() : job.inputSizes();
        List<Advice> components = new ArrayList<>();
        for (SbatchReading.Component component : reading.components()) {
            Submission submission =
                    job.parsed().submission(userData.user(), userData.now(), component.request(), sizes);
            Preferences preferences = session.preferences(submission, userData.cluster(), settings);
            JobOnCluster jobOnCluster = JobOnCluster.of(submission, userData.cluster(), preferences.ruleSettings());
            Set<String> muted = preferences.get(Setting.MUTE);
            RuleInputs papers = new RuleInputs(
                    components.isEmpty() ? reading : null, false, session.site().script(), profiles);
            Advice advice = advisor.advise(
                    jobOnCluster, history, userData.hasHistory() ? muted : RuleRunner.withoutHistory(muted), papers);
            List<Finding> overLimits =
                    muted.contains(LimitFindings.NAME) ? List.of() : limits.on(jobOnCluster, papers, settings.reason());
            components.add(new Advice(
                    jobOnCluster,
                    Stream.concat(overLimits.stream(), advice.findings().stream())
                            .toList()));
        }
        return new Checked(reading, components);
    }
}
