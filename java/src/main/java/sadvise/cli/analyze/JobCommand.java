package sadvise.cli.analyze;

import java.io.File;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.job.JobLookup;
import sadvise.analysis.job.JobReview;
import sadvise.analysis.job.JobReviewer;
import sadvise.analysis.job.OriginalRequest;
import sadvise.analysis.job.ReviewedJob;
import sadvise.analysis.job.RunningUsage;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.PastJobAdvisor;
import sadvise.context.UserData;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.render.json.JobJson;
import sadvise.render.text.JobText;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.Sstat;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.script.submit.ScriptBody;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Terminal;

@Command(
        name = "job",
        description = "Show what a job used, why it waits or died, and what to ask for next.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise job 948852              a job, or a whole array",
            "  sadvise job 948852_7            one task of an array",
            "  sadvise job 948852 --scale 10   size the full run from a test on a tenth",
            "  sadvise job 948852 --history jobs.txt --format json",
            "",
            "Exits 0, or 2 on bad usage or input."
        })
public final class JobCommand extends Subcommand {
    private static final Pattern ID = Pattern.compile("0*([1-9]\\d{0,9}(?:[_+]\\d{1,9})?)(?:\\.\\w+)?");
    private static final long MAX_JOB_ID = 0xffff_fffdL;
    private static final double MAX_SCALE = 1_000_000;

    @Parameters(paramLabel = "ID", description = "A job, an array, or one of its tasks.")
    String typedId = "";

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Size a run on this many times the job's data: linear, plus 30%%.")
    @Nullable
    Double scale;

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        String id = jobId(typedId);
        if (scale != null && !(scale >= 1 && scale <= MAX_SCALE)) {
            throw new InputException(
                    "--scale is how many times larger the full data is than the test's, from 1 to 1000000");
        }
        JobLookup found = JobLookup.find(id, sources, session);
        UserData userData = found.userData();
        UserHistory history = userData.history();
        history.addAll(found.records().stream()
                .map(JobRecord::run)
                .filter(run -> run.state().hasEnded())
                .toList());
        JobReviewer reviewer = new JobReviewer(session.advisor(), history, found.missing(), scale);
        String gap = "";
        for (ReviewedJob subject : ReviewedJob.of(id, found.records())) {
            Run run = subject.run();
            String script = script(run, session.terminal());
            OriginalRequest again = OriginalRequest.of(
                    subject.record(), script, found.queuedOptions(subject.record()), userData.cluster());
            Submission submission = new Submission(
                    userData.user(),
                    userData.now(),
                    again.request(),
                    run.signature(),
                    "",
                    script,
                    script == null ? "" : ScriptBody.digest(script),
                    found.inputsOf(run));
            Preferences preferences = session.preferences(
                    submission,
                    userData.cluster(),
                    JobSettings.read(
                            run.signature().script(), script, session.terminal().environment()));
            JobReview review = reviewer.review(
                    subject,
                    live(subject, session),
                    again,
                    JobOnCluster.of(submission, userData.cluster(), preferences.ruleSettings()),
                    muted(preferences, userData));
            session.terminal()
                    .out()
                    .print(
                            format.isJson()
                                    ? JobJson.of(review)
                                    : gap
                                            + JobText.of(
                                                    review, session.terminal().style()));
            gap = "\n";
        }
        return OK;
    }

    private Set<String> muted(Preferences preferences, UserData userData) {
        Set<String> muted = preferences.get(Setting.MUTE);
        if (sources.borrowsCluster() && scale == null) {
            muted = PastJobAdvisor.mutedForThePast(muted);
        }
        return userData.hasHistory() ? muted : RuleRunner.withoutHistory(muted);
    }

    /** The job that a typed id names; a step stands for its job. */
    static String jobId(String typed) throws InputException {
        Matcher id = ID.matcher(typed.strip());
        if (!id.matches() || Long.parseLong(id.group(1).split("[_+]", -1)[0]) > MAX_JOB_ID) {
            throw new InputException(
                    "\"" + SlurmValues.excerpt(typed, 40) + "\" is not a job id, such as 948852, 948852_7 or 948852+1");
        }
        return id.group(1);
    }

    /** The user's own script, unless it has changed since the job was submitted. */
    private static @Nullable String script(Run run, Terminal terminal) {
        File file = new File(run.signature().script());
        if (!run.user().equals(terminal.userName())
                || !file.isFile()
                || run.submit() == null
                || file.lastModified() > run.submit().plusSeconds(1).toEpochMilli()) {
            return null;
        }
        try {
            return ScriptFile.textOf(file.getPath());
        } catch (InputException unreadable) {
            return null;
        }
    }

    private @Nullable RunningUsage live(ReviewedJob subject, CommandSession session) {
        Run run = subject.run();
        if (run.state() != RunState.RUNNING || !sources.isLive()) {
            return null;
        }
        String cause = run.user().equals(session.terminal().userName())
                ? "sstat has no sample of a running step yet"
                : "sstat shows it only to the job's owner";
        try {
            List<Sstat.Sample> samples = Sstat.fetch(session.slurm(), run.rawId());
            if (!samples.isEmpty()) {
                return RunningUsage.of(subject.record(), samples);
            }
        } catch (SlurmException e) {
            cause = String.valueOf(e.getMessage());
        }
        session.terminal().note("live use is unknown: " + cause);
        return null;
    }
}
