package sadvise.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sadvise.bridge.HostRequest;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.Decision;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.history.IncompleteRuns;
import sadvise.history.Run;
import sadvise.hook.AuditEvents;
import sadvise.hook.Judge;
import sadvise.hook.ShimSubmission;
import sadvise.hook.UserConfigCache;
import sadvise.job.InputException;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.UserLimitRecord;
import sadvise.query.QueryJson;
import sadvise.render.text.AdviceText;
import sadvise.render.text.RulingText;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.system.terminal.TerminalStyle;

/** Judges a made-up job, so that the first real one does not wait while classes are loaded and compiled. */
final class WarmUp {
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

    /** Gives the length of all that it would have said. It records nothing. */
    static long run(Cluster cluster, Instant now, int rounds) throws InputException {
        SiteConfig site = SiteConfig.parse("warm-up", SITE);
        RuleRunner advisor = new RuleRunner(fault -> {});
        List<Run> runs = new ArrayList<>();
        SavedHistory.readJobs(
                "warm-up", new ByteArrayInputStream(KILLED.getBytes(UTF_8)), null, job -> runs.add(job.run()));
        UserHistory history = new UserHistory(cluster.accounting());
        history.addAll(IncompleteRuns.complete(runs, List.of()));
        long said = history.badCuts().size();
        for (int round = 0; round < rounds; round++) {
            HostRequest.Submit call = new HostRequest.Submit(
                    "sbatch",
                    List.of("sbatch", "job.sh", "in.bam"),
                    List.of(new SlurmOption("mem", "128G"), new SlurmOption("cpus-per-task", "4")),
                    0,
                    "/",
                    Map.of(),
                    true,
                    false,
                    80,
                    new HostRequest.FileText("", null, ""),
                    List.of(new HostRequest.FileText("/job.sh", SCRIPT + "#" + round, "")),
                    List.of(),
                    Duration.ZERO);
            ShimSubmission intake = ShimSubmission.of(call, site, UserConfig.ABSENT, new UserConfigCache());
            Submission submission = intake.parsed()
                    .submission(
                            User.named(""),
                            now,
                            intake.request(),
                            intake.parsed().inputPaths().stream()
                                    .map(path -> 1L)
                                    .toList());
            Decision decision = new Judge(
                            advisor,
                            intake,
                            submission,
                            cluster,
                            site.policy(),
                            () -> UserLimitRecord.EMPTY,
                            Judge.History.READ)
                    .judge(history);
            said += new AdviceText(TerminalStyle.PLAIN)
                            .block("", decision.advice().findings(), "", false)
                            .length()
                    + QueryJson.toLine(AuditEvents.of(decision, "", true)).length();
            said += decision.rulings().stream()
                    .mapToInt(ruling -> new RulingText(TerminalStyle.PLAIN)
                            .of(ruling, "", "", true)
                            .length())
                    .sum();
        }
        return said;
    }
}
