package sadvise.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import sadvise.bridge.HostRequest;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.estimate.UserHistory;
import sadvise.hook.AuditEvents;
import sadvise.hook.ShimSubmission;
import sadvise.hook.UserConfigCache;
import sadvise.job.InputException;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;
import sadvise.job.User;
import sadvise.notify.MessagePart;
import sadvise.notify.MessageRenderer;
import sadvise.policy.UserLimitRecord;
import sadvise.query.QueryJson;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.system.terminal.TerminalStyle;

/** Decides on a made-up job, so that the first real one does not wait while classes are loaded and compiled. */
public final class WarmUp {
    private static final String KILLED = """
            JobID|JobName|State|ExitCode|Submit|Start|End|ElapsedRaw|TimelimitRaw|AllocCPUS|NNodes|NTasks|ReqMem|AllocTRES|TotalCPU|MaxRSS|TRESUsageInTot|WorkDir|SubmitLine
            1|job.sh|FAILED|0:9|1700000000|1700000000|1700000060|60|60|4|1||128G|cpu=4,mem=128G,node=1|00:50.000|||/|sbatch job.sh in.bam
            1.batch|batch|CANCELLED by 0|0:9|1700000000|1700000000|1700000060|60||4|1|1||cpu=4,mem=128G,node=1|00:50.000|129G|mem=129G||
            """;
    private static final String SCRIPT =
            "#!/bin/bash\n#SBATCH --mem=128G --time=30-0 -c 4\nsamtools sort -@ 16 \"$1\" >out.bam\n";
    private static final String SITE =
            "[[limit]]\nname = \"a\"\nmax_mem = \"1G\"\nmax_time_ratio = 2\naction = \"cap\"\n[[limit]]\nname = \"b\"\nrules = [\"threads-over\"]\n";

    private WarmUp() {}

    /** It records nothing. */
    static void run(Cluster cluster, Instant now, MessageRenderer renderer, int rounds) throws InputException {
        SiteConfig site = SiteConfig.parse("warm-up", SITE);
        ContextLoader context =
                ContextLoader.withLimits(site, cluster, site.policy(), () -> UserLimitRecord.EMPTY, fault -> {});
        UserHistory history = new UserHistory(cluster.accounting());
        SavedHistory.readJobs(
                "warm-up", new ByteArrayInputStream(KILLED.getBytes(UTF_8)), null, job -> history.add(job.run()));
        HostRequest.Submit call = call(true);
        UserConfigCache configs = new UserConfigCache();
        for (int round = 0; round < rounds; round++) {
            ShimSubmission received = ShimSubmission.of(0, now, call, site, UserConfig.ABSENT, configs);
            Decision decision = context.decide(
                    received.job(User.named("")), history, Context.Coverage.COMPLETE, received.purpose());
            renderer.render(List.of(new MessagePart.Findings("", "", decision.findings(), false)), TerminalStyle.PLAIN);
            QueryJson.toLine(AuditEvents.of(decision, "", true));
        }
    }

    /** The made-up job, as the shim would send it. */
    public static HostRequest.Submit call(boolean terminal) {
        return new HostRequest.Submit(
                "sbatch",
                List.of("sbatch", "job.sh", "in.bam"),
                List.of(new SlurmOption("mem", "128G"), new SlurmOption("cpus-per-task", "4")),
                0,
                List.of(),
                "/",
                Map.of(),
                terminal,
                false,
                80,
                new HostRequest.FileText("config.toml", "mode = \"warn\"", ""),
                List.of(new HostRequest.FileText("/job.sh", SCRIPT, "")),
                List.of(new InputPathSize("/in.bam", 1, true)),
                Duration.ofSeconds(5));
    }
}
