package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.Decision;
import sadvise.job.CommandSignature;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;
import sadvise.system.Deadline;

/**
 * A user's last judgement, which stands for like submissions in the next moment. In a loop, judging anew would take
 * a fifth as long as sbatch itself and give the same answer. It is never used where limits apply, as those count.
 *
 * @param revision of the user's history, which changes whenever runs are added
 * @param text what to show again as it is; null when the messenger must decide each time
 */
record Precedent(
        Grounds grounds,
        long revision,
        Deadline lapses,
        Decision decision,
        JobChanges effects,
        @Nullable String text) {
    static final Duration LIFE = Duration.ofSeconds(1);

    /** All that a judgement rests on, but for the history, the time and the exact arguments. */
    record Grounds(
            Submission submission,
            @Nullable List<SlurmOption> resolved,
            String title,
            Map<String, String> environment,
            boolean terminal,
            boolean canAsk,
            int columns,
            UserConfig config,
            UserConfigCache.Profiles profiles,
            SiteConfig site,
            Cluster cluster) {

        static Grounds of(ShimSubmission intake, Submission job, Cluster cluster) {
            HostRequest.Submit call = intake.call();
            CommandSignature anyArguments = new CommandSignature(
                    job.signature().script(), job.signature().shape(), "");
            return new Grounds(
                    new Submission(
                            job.user(),
                            Instant.EPOCH,
                            job.request(),
                            anyArguments,
                            job.workDir(),
                            job.scriptText(),
                            job.bodyDigest(),
                            job.inputs()),
                    call.resolved(),
                    intake.title(),
                    call.environment(),
                    call.terminal(),
                    call.canAsk(),
                    call.columns(),
                    intake.config(),
                    intake.profiles(),
                    intake.site(),
                    cluster);
        }
    }

    boolean standsFor(Grounds other, long revisionNow) {
        return lapses.nanosLeft() > 0 && revision == revisionNow && grounds.equals(other);
    }
}
