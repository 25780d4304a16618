package sadvise.engine;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Digest;
import sadvise.policy.LimitAction;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.Finding;
import sadvise.rule.Gain;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.rule.Severity;
import sadvise.rule.cluster.PartitionFaster;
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
        boolean changeable = !job.heterogeneous() && mayChange(job, settings, purpose);
        boolean allowed = switch (mode) {
            case OFF, WARN -> false;
            case ASK -> purpose.canAsk() && !job.fromWorkflowEngine();
            case APPLY -> !job.fromWorkflowEngine() || preferences.get(Setting.APPLY_WORKFLOWS);
        };
        return changeable && allowed ? mode : Setting.Mode.WARN;
    }

    private static boolean mayChange(Job job, SettingLayers settings, Purpose purpose) {
        return purpose.canChange()
                && settings.valid()
                && job.settings().problems().isEmpty();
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
        boolean planned = mode != Setting.Mode.OFF
                && mayChange(job, context.settings(), purpose)
                && TimePlanner.applies(job, asked, preferences, purpose);
        Duration plan = planned ? TimePlanner.plan(asked, context.history()) : null;
        Set<String> muted = new HashSet<>(preferences.get(Setting.MUTE));
        if (planned) {
            // The scheduler goes by the plan, so a shorter limit would gain nothing and could kill the job.
            muted.add("time-over");
        }
        List<Finding> found = mode == Setting.Mode.OFF ? List.of() : rules.findings(asked, muted);
        Function<List<Finding>, Advice> advise = findings -> new Advice(
                asked,
                Stream.concat(
                                findings.stream().map(finding -> withGain(guards.promise(finding, asked), asked)),
                                mode == Setting.Mode.OFF || muted.contains(PartitionFaster.NAME)
                                        ? Stream.empty()
                                        : fasterPartition(asked, findings))
                        .toList(),
                plan);
        if (context.policy().limits().isEmpty()) {
            Advice advice = advise.apply(found);
            List<Finding> taken = taken(mode, advice, preferences);
            return new Decision(mode, preferences, family, advice, taken, List.of(), List.of(), rules.faults());
        }
        LimitReconciler limits = limits(asked, job.settings().reason(), context.standing());
        List<Finding> fitted = limits.advice(found);
        // A cut that is made without asking is never made deeper for a limit's sake.
        Advice toTake = advise.apply(mode == Setting.Mode.APPLY ? limits.unlessExceeding(found, fitted) : fitted);
        List<Finding> taken = limits.notExceeding(taken(mode, toTake, preferences));
        Advice advice = purpose.kind() == Purpose.Kind.SUBMIT ? toTake : advise.apply(fitted);

        JobOnCluster submitted = mode == Setting.Mode.APPLY ? asked.with(Advice.changesOf(taken)) : asked;
        List<Ruling> rulings = (submitted.equals(asked)
                        ? limits
                        : limits(submitted, job.settings().reason(), context.standing()))
                .rulings();
        return new Decision(
                mode, preferences, family, advice, taken, rulings, Policy.caps(rulings, submitted), rules.faults());
    }

    private Finding withGain(Finding finding, JobOnCluster asked) {
        // A request that cannot run has no wait and no bill to compare with.
        return finding.severity() == Severity.ERROR
                ? finding
                : finding.withGain(Gain.of(asked, finding.suggest(), context.waits()));
    }

    /** Never where one of the site's limits would have a word to say, with or without the other advice. */
    private Stream<Finding> fasterPartition(JobOnCluster asked, List<Finding> others) {
        return job.heterogeneous()
                ? Stream.empty()
                : rules.fasterPartition(asked, others).stream()
                        .filter(finding -> context.policy().limits().isEmpty()
                                || Stream.of(asked, asked.with(Advice.changesOf(others)))
                                        .allMatch(
                                                each -> limits(each.with(finding.suggest()), "", UserLimitRecord.EMPTY)
                                                        .rulings()
                                                        .isEmpty()));
    }

    private static List<Finding> taken(Setting.Mode mode, Advice advice, Preferences preferences) {
        return switch (mode) {
            case APPLY -> ApplicableChanges.unasked(advice, preferences);
            case ASK -> ApplicableChanges.offered(advice, preferences);
            case OFF, WARN -> List.of();
        };
    }

    /** The guard gives back nothing that a site's limit would have stopped. */
    private Guards guards(Preferences preferences) {
        Guards guards = context.guards().forJob(job, preferences, purpose);
        boolean limited = !guards.equals(Guards.NONE)
                && !context.policy().limits().isEmpty()
                && limits(
                                JobOnCluster.of(job.submission(), context.cluster(), preferences.ruleSettings()),
                                "",
                                UserLimitRecord.EMPTY)
                        .rulings()
                        .stream()
                        .map(Ruling::limit)
                        .anyMatch(limit -> limit.action() != LimitAction.WARN || limit.escalation() != null);
        return limited ? Guards.NONE : guards;
    }

    /** Limits see a job under the site's defaults, so that no setting of the user's loosens one. */
    private LimitReconciler limits(JobOnCluster request, String reason, @Nullable UserLimitRecord standing) {
        Policy policy = context.policy();
        Policy.UserContext user = new Policy.UserContext(
                family, reason, purpose.canChange(), context.coverage() != Context.Coverage.NONE, () -> standing);
        return new LimitReconciler(
                request.withSettings(context.settings().ofSite().ruleSettings()),
                each -> LimitInputsLoader.of(
                        policy, job, each, context.history(), () -> rules.findings(each, Set.of())),
                inputs -> policy.evaluate(inputs, user),
                caps -> rules.conflictWithSteps(caps, request).isEmpty());
    }
}
