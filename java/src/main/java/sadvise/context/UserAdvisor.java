package sadvise.context;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Partition;
import sadvise.config.ProfileFile;
import sadvise.engine.Advice;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.engine.Guards;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.InputException;
import sadvise.job.InputPathSize;
import sadvise.job.Submission;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.query.AuditQueries;
import sadvise.query.GuardQueries;
import sadvise.query.WaitsQuery;
import sadvise.rule.profile.Profile;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.discovery.SoftTimeLimit;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.JobSettings;
import sadvise.settings.Setting;

/** Has the engine decide on one user's jobs, with the profiles and limits that the hook would use. */
public final class UserAdvisor {
    private static final Duration WAITS_TIMEOUT = Duration.ofSeconds(2);

    private final CommandSession session;
    private final UserData data;
    private final UserHistory history;
    private final ContextLoader loader;
    private final Set<GuardQueries.RecordAdvice> recorded = new HashSet<>();
    private @Nullable UserLimitRecord standing;
    private @Nullable Boolean softTimeLimit;

    public UserAdvisor(CommandSession session, UserData data) {
        this.session = session;
        this.data = data;
        this.history = data.history();
        Policy policy = session.hasService() ? session.site().policy() : Policy.NONE;
        this.loader = new ContextLoader(
                session.site(),
                session.config(),
                profiles(session),
                data.cluster(),
                policy,
                this::standing,
                guards(),
                loadWaits(),
                session.terminal()::note);
    }

    public CommandSession session() {
        return session;
    }

    public UserData data() {
        return data;
    }

    public UserHistory history() {
        return history;
    }

    public WaitFigures waits() {
        return loader.waits();
    }

    public Decision decide(Job job, Purpose purpose) {
        Decision decision = loader.decide(job, history, data.coverage(), purpose.withCanPlan(canPlan(job)));
        putOnRecord(decision.advice());
        return decision;
    }

    /** For a job of which the user's past runs say nothing. */
    public Decision decideWithoutHistory(Job job) {
        return loader.decide(
                job, new UserHistory(data.cluster().accounting()), Context.Coverage.PARTIAL, Purpose.CHECK);
    }

    /** What a submission would get: a decision for each of its heterogeneous components. */
    public List<Decision> check(SbatchInvocation sbatch) {
        ParsedSubmission parsed = sbatch.parsed();
        String script = parsed.command().command();
        JobSettings settings = session.jobSettings(script.isEmpty() ? "-" : script, parsed.scriptText());
        List<InputPathSize> sizes = sbatch.inputSizes();
        List<Decision> decisions = new ArrayList<>();
        for (SbatchReading.Component component : sbatch.reading().components()) {
            Submission submission = parsed.submission(data.user(), data.now(), component.request(), sizes);
            JobSettings own = settings.withComment(component
                    .option("comment")
                    .map(given -> given.option().value())
                    .orElse(""));
            decisions.add(
                    decide(Job.typed(parsed, submission, sbatch.reading(), decisions.size(), own), Purpose.CHECK));
        }
        return decisions;
    }

    private static List<Profile> profiles(CommandSession session) {
        List<Profile> profiles = new ArrayList<>();
        for (String path : session.profilePaths()) {
            try {
                profiles.add(ProfileFile.read(Path.of(path)));
            } catch (InputException e) {
                session.terminal().note(e.getMessage() + " (this profile is ignored)");
            }
        }
        return profiles;
    }

    /** Slurm is asked only for a user who wants planned times. */
    private boolean canPlan(Job job) {
        if (!data.own()
                || !loader.settings()
                        .forJob(job.submission(), data.cluster(), job.settings())
                        .get(Setting.PLANNED_TIME)) {
            return false;
        }
        try {
            softTimeLimit = softTimeLimit != null
                    ? softTimeLimit
                    : SoftTimeLimit.fetch(session.slurm()).isOn();
        } catch (SlurmException e) {
            session.terminal().note("planned time is not taken into account: " + e.getMessage());
            softTimeLimit = false;
        }
        return softTimeLimit;
    }

    /** Only the site's service has everyone's waits. Advice does without them if it does not answer. */
    private WaitFigures loadWaits() {
        if (!data.own() || !session.hasService()) {
            return data.savedWaits().get();
        }
        List<String> partitions =
                data.cluster().partitions().stream().map(Partition::name).toList();
        try {
            return session.ask(new WaitsQuery(partitions), WAITS_TIMEOUT).figures();
        } catch (InputException serviceIsDown) {
            return WaitFigures.NONE;
        }
    }

    private Guards guards() {
        try {
            return data.own() && session.site().guard().isOn() ? session.ask(new GuardQueries.Promised()) : Guards.NONE;
        } catch (InputException e) {
            session.terminal().note("no cut is guarded: " + e.getMessage());
            return Guards.NONE;
        }
    }

    /** The user may take a cut without the hook ever having advised it. The guard and the apology for a bad cut go by this. */
    private void putOnRecord(Advice advice) {
        GuardQueries.RecordAdvice record = GuardQueries.RecordAdvice.of(advice);
        try {
            if (data.own() && !record.cuts().isEmpty() && recorded.add(record)) {
                session.ask(record);
            }
        } catch (InputException e) {
            if (!loader.guards().equals(Guards.NONE)) {
                session.terminal()
                        .note("this advice could not be put on record, so it is NOT guarded: " + e.getMessage());
            }
        }
    }

    private UserLimitRecord standing() {
        try {
            standing = standing != null ? standing : session.ask(new AuditQueries.OwnLimitRecord());
        } catch (InputException e) {
            session.terminal().note("your overrides are not taken into account: " + e.getMessage());
            standing = UserLimitRecord.EMPTY;
        }
        return standing;
    }
}
