package sadvise.context;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.engine.Engine;
import sadvise.engine.Guards;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Request;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.profile.Profile;
import sadvise.settings.SettingLayers;

/**
 * Puts a {@link Context} together, for the hook and for every command, and has the engine decide in it.
 *
 * @param policy the limits that apply to the caller; empty where none are enforced
 * @param standing reads the user's warnings and overrides, and gives null if it cannot
 * @param log gets a line for each rule that failed
 */
public record ContextLoader(
        SiteConfig site,
        UserConfig config,
        List<Profile> profiles,
        Cluster cluster,
        Policy policy,
        Supplier<@Nullable UserLimitRecord> standing,
        Guards guards,
        WaitFigures waits,
        Consumer<String> log) {

    /** For advice alone, with no limits and no guard. */
    public static ContextLoader withoutLimits(
            SiteConfig site, UserConfig config, List<Profile> profiles, Cluster cluster, Consumer<String> log) {
        return new ContextLoader(
                site,
                config,
                profiles,
                cluster,
                Policy.NONE,
                () -> UserLimitRecord.EMPTY,
                Guards.NONE,
                WaitFigures.NONE,
                log);
    }

    /** For the site's own checks of a job, with none of its owner's settings and no guard. */
    public static ContextLoader withLimits(
            SiteConfig site,
            Cluster cluster,
            Policy policy,
            Supplier<@Nullable UserLimitRecord> standing,
            Consumer<String> log) {
        return new ContextLoader(
                site, UserConfig.ABSENT, List.of(), cluster, policy, standing, Guards.NONE, WaitFigures.NONE, log);
    }

    public SettingLayers settings() {
        return config.over(site);
    }

    /** The user's standing is read only for a job that exceeds a limit, or has advice that a limit may bound. */
    public Decision decide(Job job, UserHistory history, Context.Coverage coverage, Purpose purpose) {
        Decision decision = Engine.decide(job, load(job, history, coverage, UserLimitRecord.EMPTY), purpose);
        boolean matters = !decision.rulings().isEmpty()
                || (!policy.limits().isEmpty() && !decision.advice().findings().isEmpty());
        UserLimitRecord onRecord = matters ? standing.get() : UserLimitRecord.EMPTY;
        if (!UserLimitRecord.EMPTY.equals(onRecord)) {
            decision = Engine.decide(job, load(job, history, coverage, onRecord), purpose);
        }
        decision.faults().forEach(log);
        return decision;
    }

    /** Limits hold for a job that may run on this cluster, and guards only for one that will. */
    private Context load(Job job, UserHistory history, Context.Coverage coverage, @Nullable UserLimitRecord onRecord) {
        Request request = job.submission().request();
        return new Context(
                cluster.withGpuMemory(site.gpuMemory()),
                history,
                coverage,
                settings(),
                site.script(),
                profiles,
                cluster.mayRun(request) ? policy : Policy.NONE,
                onRecord,
                cluster.isSoleTargetOf(request) ? guards : Guards.NONE,
                waits);
    }
}
