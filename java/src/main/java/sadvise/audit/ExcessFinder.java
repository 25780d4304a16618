package sadvise.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ContextLoader;
import sadvise.engine.Context;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.FindingTopic;
import sadvise.scheduler.slurm.AcceptedJob;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.settings.JobSettings;

/**
 * Asks the engine which limits a job exceeds, whichever of its {@link PossibleRequests} its user made.
 *
 * @param showsGpus whether Slurm counts jobs' GPUs, which it does only if AccountingStorageTRES has them
 */
record ExcessFinder(
        SiteConfig site,
        Cluster cluster,
        User user,
        List<LimitOverride> overrides,
        boolean showsGpus,
        Consumer<String> log) {

    /** The limits on rules are left out, because Slurm does not show the script or most of the options. */
    List<JobExcess> find(
            AcceptedJob accepted, Figures figures, CommandSignature signature, Instant at, UserHistory history) {
        String family = Digest.of(history.familyOf(
                Submission.of(user, at, Request.builder().name(accepted.name()).build())
                        .withSignature(signature)));
        // An admin's grant also excuses a job from just before it. The user's own reason does not.
        UserLimitRecord standing = new UserLimitRecord(
                List.of(),
                overrides.stream()
                        .filter(override ->
                                !override.grantedBy().isEmpty() || override.at().isBefore(at.plusSeconds(1)))
                        .map(override -> isForName(override, accepted) ? override.withFamily(family) : override)
                        .toList());
        ContextLoader loader = ContextLoader.withLimits(site, cluster, site.policy(), () -> standing, log);
        List<JobExcess> common = null;
        for (Request request : PossibleRequests.of(figures, accepted.name(), cluster)) {
            Job job = new Job(
                    Submission.of(user, at, request).withSignature(signature),
                    null,
                    new JobSettings(List.of(), accepted.reason(), List.of()),
                    false,
                    false,
                    accepted.kind(),
                    List.of());
            List<JobExcess> found =
                    loader.decide(job, history, Context.Coverage.COMPLETE, Purpose.LIMITS_ONLY).rulings().stream()
                            .map(ruling -> excess(ruling, figures, accepted.reason()))
                            .toList();
            common = (common == null ? found : least(common, found))
                    .stream().filter(excess -> !excess.violations().isEmpty()).toList();
            if (common.isEmpty()) {
                break;
            }
        }
        return Objects.requireNonNull(common);
    }

    /** Slurm does not show a job's script, so a user's own override is taken to cover the name that it was given for. */
    private static boolean isForName(LimitOverride override, AcceptedJob job) {
        return !override.isGrant() && override.job().equals(AuditEvent.bounded(job.name()));
    }

    private JobExcess excess(Ruling ruling, Figures figures, String reason) {
        boolean tooFewGpus = showsGpus
                && ruling.limit().conditions().stream()
                        .anyMatch(
                                each -> each instanceof LimitCondition.MinGpus least && figures.gpus() < least.count());
        return new JobExcess(
                ruling.limit(),
                figures,
                ruling.violations().stream()
                        .filter(violation ->
                                violation.asked() != null || (tooFewGpus && violation.topic() == FindingTopic.GPUS))
                        .filter(violation -> violation.topic() != FindingTopic.TIME || figures.minutes() > 0)
                        .toList(),
                switch (ruling.result()) {
                    case OVERRIDDEN -> ruling.note();
                    case JUSTIFIED -> AuditEvent.bounded(reason);
                    default -> null;
                });
    }

    /** The violations that two requests have in common, each at the smaller amount. */
    private static List<JobExcess> least(List<JobExcess> first, List<JobExcess> second) {
        List<JobExcess> both = new ArrayList<>();
        for (JobExcess one : first) {
            for (JobExcess other : second) {
                if (one.limit().name().equals(other.limit().name())) {
                    List<LimitCondition.Violation> violations = Stream.concat(
                                    one.violations().stream().filter(each -> isWithin(each, other)),
                                    other.violations().stream()
                                            .filter(each -> isWithin(each, one)
                                                    && each.asked() != null
                                                    && !one.sizes().contains(each.asked())))
                            .toList();
                    String override = one.override() != null ? one.override() : other.override();
                    both.add(new JobExcess(one.limit(), one.figures(), violations, override));
                }
            }
        }
        return both;
    }

    private static boolean isWithin(LimitCondition.Violation violation, JobExcess other) {
        MeasuredAmount asked = violation.asked();
        return asked == null ? other.violations().contains(violation) : JobExcess.covers(other.sizes(), asked);
    }
}
