package sadvise.engine;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.Digest;
import sadvise.policy.Limit;
import sadvise.policy.LimitAction;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.settings.SettingLayers;

/** Decides on one job: the advice, what the user's mode takes of it, and what the site's limits do. */
public final class Engine {
    private final Job job;
    private final Context context;
    private final Purpose purpose;
    private final RuleEvaluator rules;
    private final String family;

    private Engine(Job job, Context context, Purpose purpose) {
        this.job = job;
        this.context = context;
        this.purpose = purpose;
        this.rules = new RuleEvaluator(job, context, purpose);
        this.family = Digest.of(context.history().familyOf(job.submission()));
    }

    /** The same job, context and purpose always give the same decision. */
    public static Decision decide(Job job, Context context, Purpose purpose) {
        return new Engine(job, context, purpose).decide();
    }

    /** The mode that holds for a job, which is the user's unless that cannot safely be honoured. */
    public static Setting.Mode mode(Job job, SettingLayers settings, Preferences preferences, Purpose purpose) {
        Setting.Mode mode = preferences.get(Setting.MODE);
        if (purpose.kind() == Purpose.Kind.LIMITS_ONLY
                || (mode == Setting.Mode.OFF && purpose.kind() == Purpose.Kind.SUBMIT)) {
            return Setting.Mode.OFF;
        }
        // Later components inherit memory and time, so a cut that suits one could kill the next.
        boolean changeable = purpose.canChange()
                && !job.heterogeneous()
                && settings.valid()
                && job.settings().problems().isEmpty();
        boolean allowed = switch (mode) {
            case OFF, WARN -> false;
            case ASK -> purpose.canAsk() && !job.fromWorkflowEngine();
            case APPLY -> !job.fromWorkflowEngine() || preferences.get(Setting.APPLY_WORKFLOWS);
        };
        return changeable && allowed ? mode : Setting.Mode.WARN;
    }

    private Decision decide() {
        Preferences preferences = context.settings().forJob(job.submission(), context.cluster(), job.settings());
        Setting.Mode mode = mode(job, context.settings(), preferences, purpose);
        Guards guards = guards(preferences);
        RuleSettings chosen = preferences.ruleSettings();
        JobOnCluster asked = JobOnCluster.of(
                job.submission(),
                context.cluster(),
                new RuleSettings(
                        mode == Setting.Mode.APPLY ? chosen.caution().stricter() : chosen.caution(),
                        chosen.thresholds(),
                        guards.time()));
        Advice advice = new Advice(
                asked,
                mode == Setting.Mode.OFF
                        ? List.of()
                        : rules.findings(asked, preferences.get(Setting.MUTE)).stream()
                                .map(finding -> guards.promise(finding, asked))
                                .toList());
        List<Finding> taken = switch (mode) {
            case APPLY -> ApplicableChanges.unasked(advice, preferences);
            case ASK -> ApplicableChanges.offered(advice, preferences);
            case OFF, WARN -> List.of();
        };
        if (context.policy().limits().isEmpty()) {
            return new Decision(mode, preferences, family, advice, taken, List.of(), List.of(), rules.faults());
        }
        taken = withinLimits(taken, asked);
        // A flexible cut leaves the time limit as it was, so that is what the site's limits see.
        boolean flexible = preferences.get(Setting.APPLY_TIME) == Setting.TimeChange.FLEXIBLE;
        JobOnCluster submitted = mode != Setting.Mode.APPLY
                ? asked
                : asked.with(Advice.changesOf(taken).stream()
                        .filter(change -> !(flexible && ApplicableChanges.cutsTime(change, asked.effective())))
                        .toList());
        List<Ruling> rulings = rulings(submitted, job.settings().reason(), context.standing());
        return new Decision(
                mode, preferences, family, advice, taken, rulings, Policy.caps(rulings, submitted), rules.faults());
    }

    /** The guard gives back nothing that a site's limit would have stopped. */
    private Guards guards(Preferences preferences) {
        Guards guards = context.guards().forJob(job, preferences, purpose);
        boolean limited = !guards.equals(Guards.NONE)
                && !context.policy().limits().isEmpty()
                && exceededBy(JobOnCluster.of(job.submission(), context.cluster(), preferences.ruleSettings())).stream()
                        .anyMatch(limit -> limit.action() != LimitAction.WARN || limit.escalation() != null);
        return limited ? Guards.NONE : guards;
    }

    /** Leaves out a raise that would itself take the job over a limit. */
    private List<Finding> withinLimits(List<Finding> taken, JobOnCluster asked) {
        List<Limit> already = taken.isEmpty() ? List.of() : exceededBy(asked);
        return taken.stream()
                .filter(finding -> already.containsAll(exceededBy(asked.with(finding.suggest()))))
                .toList();
    }

    private List<Limit> exceededBy(JobOnCluster request) {
        return rulings(request, "", UserLimitRecord.EMPTY).stream()
                .map(Ruling::limit)
                .toList();
    }

    /** Limits see a job under the site's defaults, so that no setting of the user's loosens one. */
    private List<Ruling> rulings(JobOnCluster request, String reason, @Nullable UserLimitRecord standing) {
        JobOnCluster bySite = request.withSettings(context.settings().ofSite().ruleSettings());
        return context.policy()
                .evaluate(
                        LimitInputsLoader.of(
                                context.policy(), bySite, context.history(), () -> rules.findings(bySite, Set.of())),
                        new Policy.UserContext(
                                family,
                                reason,
                                purpose.canChange(),
                                context.coverage() != Context.Coverage.NONE,
                                () -> standing));
    }
}
