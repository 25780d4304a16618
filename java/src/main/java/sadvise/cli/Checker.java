package sadvise.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.advice.Advice;
import sadvise.advice.Advisor;
import sadvise.advice.LimitFindings;
import sadvise.advice.Papers;
import sadvise.config.JobSettings;
import sadvise.config.Preferences;
import sadvise.config.ProfileFile;
import sadvise.config.Setting;
import sadvise.estimate.Experience;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.rule.Situation;
import sadvise.rule.profile.Profile;
import sadvise.script.Sbatch;

/** Advises on scripts as the hook would at their submission. */
final class Checker {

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

    /** Checks a script's text. The script is its path as typed, or a dash for standard input. */
    Checked check(String script, String text, SbatchWords words) {
        Terminal terminal = session.terminal();
        Invocation job =
                Invocation.of(terminal, script.equals("-") ? words.forSbatch() : words.submitting(script), text);
        Sbatch reading = job.reading();
        JobSettings settings = JobSettings.read(script, text, terminal.environment());
        settings.problems().stream()
                .filter(problem -> noted.add(problem.source() + problem.cause()))
                .forEach(problem -> terminal.note(problem + " (ignored)"));

        List<Long> sizes =
                knowledge.receipts().isEmpty() && knowledge.cluster().nodes().isEmpty() ? List.of() : job.inputSizes();
        List<Advice> components = new ArrayList<>();
        for (Sbatch.Component component : reading.components()) {
            Submission submission =
                    job.draft().submission(knowledge.user(), knowledge.now(), component.request(), sizes);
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
}
