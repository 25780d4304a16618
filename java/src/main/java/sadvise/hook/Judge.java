package sadvise.hook;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.engine.Advice;
import sadvise.engine.ApplicableChanges;
import sadvise.engine.Decision;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.job.Digest;
import sadvise.job.Submission;
import sadvise.policy.Limit;
import sadvise.policy.LimitInputs;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * Turns a submission into a judgement: the advice, what the user's mode takes of it, and the site's limits.
 *
 * @param policy empty where limits are not enforced
 * @param standing the user's warnings and overrides, or null when they cannot be read
 */
public record Judge(
        RuleRunner advisor,
        ShimSubmission intake,
        Submission submission,
        Cluster cluster,
        Policy policy,
        Supplier<@Nullable UserLimitRecord> standing,
        History history) {

    /** How much of the user's past is in hand. */
    public enum History {
        READ,
        /** What the store holds. Accounting has not yet been read for this user. */
        STORED,
        NONE
    }

    Judge withoutLimits() {
        return new Judge(advisor, intake, submission, cluster, Policy.NONE, standing, History.READ);
    }

    Judge withUnreadHistory() {
        return new Judge(advisor, intake, submission, cluster, policy, standing, History.STORED);
    }

    /** For when history is out of reach. Limits that cap or ask for a reason then only warn. */
    Judge withoutHistory() {
        return new Judge(advisor, intake, submission, cluster, policy, standing, History.NONE);
    }

    Preferences preferences() {
        return Preferences.forJob(intake.site(), intake.config(), submission, cluster, intake.settings());
    }

    /** The mode that holds for this job, which is the user's unless that cannot safely be honoured. */
    Setting.Mode mode(Preferences preferences) {
        Setting.Mode mode = preferences.get(Setting.MODE);
        if (mode == Setting.Mode.OFF || !ShimSubmission.mayAdvise(intake.call(), intake.site(), intake.config())) {
            return Setting.Mode.OFF;
        }
        // Later components inherit memory and time, so a cut that suits one could kill the next.
        if (mode == Setting.Mode.WARN
                || !canChange()
                || intake.isHeterogeneous()
                || !intake.problems().isEmpty()) {
            return Setting.Mode.WARN;
        }
        boolean workflow = intake.parsed().isFromWorkflowEngine(submission.request());
        boolean allowed = mode == Setting.Mode.ASK
                ? intake.call().canAsk() && intake.call().terminal() && !workflow && !intake.isTestOnly()
                : !workflow || preferences.get(Setting.APPLY_WORKFLOWS);
        return allowed ? mode : Setting.Mode.WARN;
    }

    public Decision judge(UserHistory experience) {
        Preferences preferences = preferences();
        Setting.Mode mode = mode(preferences);
        RuleSettings ruleSettings = preferences.ruleSettings();
        JobOnCluster job = JobOnCluster.of(
                submission,
                cluster,
                mode == Setting.Mode.APPLY
                        ? new RuleSettings(ruleSettings.caution().stricter(), ruleSettings.thresholds())
                        : ruleSettings);
        Advice advice = mode == Setting.Mode.OFF
                ? new Advice(job, List.of())
                : advise(job, experience, preferences.get(Setting.MUTE));
        List<Finding> taken = switch (mode) {
            case APPLY -> ApplicableChanges.unasked(advice, preferences);
            case ASK -> ApplicableChanges.offered(advice, preferences);
            case OFF, WARN -> List.of();
        };
        String family = Digest.of(experience.familyOf(submission));
        if (policy.limits().isEmpty()) {
            return new Decision(mode, preferences, family, advice, taken, List.of(), List.of());
        }
        taken = withinLimits(taken, job, experience, family);
        // A flexible cut leaves the time limit as it was, so that is what the site's limits see.
        boolean flexible = preferences.get(Setting.APPLY_TIME) == Setting.TimeChange.FLEXIBLE;
        JobOnCluster submitted = mode != Setting.Mode.APPLY
                ? job
                : job.with(Advice.changesOf(taken).stream()
                        .filter(change -> !(flexible && ApplicableChanges.cutsTime(change, job.effective())))
                        .toList());
        List<Ruling> rulings = policy.evaluate(
                facts(submitted, experience),
                new Policy.UserContext(
                        family, intake.settings().reason(), canChange(), history != History.NONE, standing));
        return new Decision(mode, preferences, family, advice, taken, rulings, Policy.caps(rulings, submitted));
    }

    /** Leaves out a raise that would itself take the job over a limit. */
    private List<Finding> withinLimits(List<Finding> taken, JobOnCluster job, UserHistory experience, String family) {
        if (taken.isEmpty()) {
            return taken;
        }
        Policy.UserContext none = new Policy.UserContext(family, "", false, true, () -> UserLimitRecord.EMPTY);
        Function<JobOnCluster, List<Limit>> passed = each -> policy.evaluate(facts(each, experience), none).stream()
                .map(Ruling::limit)
                .toList();
        List<Limit> already = passed.apply(job);
        return taken.stream()
                .filter(finding -> already.containsAll(passed.apply(job.with(finding.suggest()))))
                .toList();
    }

    private LimitInputs facts(JobOnCluster job, UserHistory experience) {
        return intake.site().limitFacts(job, experience, bySite -> advise(bySite, experience, Set.of()));
    }

    private Advice advise(JobOnCluster job, UserHistory experience, Set<String> muted) {
        return advisor.advise(
                job, experience, history == History.READ ? muted : RuleRunner.withoutHistory(muted), intake.papers());
    }

    private boolean canChange() {
        return intake.call().resolved() != null;
    }
}
