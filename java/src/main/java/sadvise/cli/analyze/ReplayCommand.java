package sadvise.cli.analyze;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.replay.LogTimeline;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayedJob;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.PastJobAdvisor;
import sadvise.engine.RuleRunner;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.InputException;
import sadvise.render.json.ReplayJson;
import sadvise.render.text.ReplayText;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.system.OutputFile;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

@Command(
        name = "replay",
        description = "Show what following the advice would have saved and killed, over past jobs.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise replay",
            "  sadvise replay --all-users --since 30d",
            "  sadvise replay jobs.sacct.gz --caution high --decisions advice.tsv"
        })
public final class ReplayCommand extends Subcommand {

    @Parameters(
            paramLabel = "FILE",
            description = "A saved job log, of which every user is replayed. Without it, your own history in Slurm is.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--all-users", description = "Replay every user whose jobs Slurm shows you.")
    boolean allUsers;

    @Option(
            names = "--since",
            paramLabel = "DATE",
            description = "How far back to ask Slurm: 2025-03-01, or an age such as 30d.")
    @Nullable
    String since;

    @Option(
            names = "--caution",
            paramLabel = "LEVEL",
            description = "low, normal, high or highest. The default is that of your config.")
    @Nullable
    Caution caution;

    @Option(
            names = "--decisions",
            paramLabel = "FILE",
            description = "Also write each job's advised memory and time, as tab-separated values.")
    @Nullable
    Path decisions;

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        sources.historyFiles.addAll(files);
        if (allUsers && sources.user != null) {
            throw new InputException("--all-users and --user each choose whom to replay; give one of them");
        }
        sources.refuseSinceOnFiles(since);
        if (decisions != null) {
            OutputFile.check(decisions, sources.files());
        }
        // A saved log may be of another cluster than the one at hand.
        Cluster cluster = sources.borrowsCluster() ? Cluster.UNKNOWN : sources.cluster(session);
        List<String> faults = new ArrayList<>();
        List<Run> log = read(session, faults);
        Preferences preferences = session.preferences();
        RuleSettings ruleSettings = new RuleSettings(
                Objects.requireNonNullElse(caution, preferences.get(Setting.CAUTION)),
                preferences.ruleSettings().thresholds());
        Set<String> muted = PastJobAdvisor.mutedForThePast(preferences.get(Setting.MUTE));
        RuleRunner advisor = session.advisor();
        StringBuilder table = new StringBuilder(ReplayedJob.HEADER).append('\n');
        Replay replay;
        try (ProgressLine progress = terminal.progress("replaying", log.size())) {
            replay = Replay.of(
                    log,
                    cluster.accounting(),
                    (submission, known) ->
                            advisor.advise(JobOnCluster.of(submission, cluster, ruleSettings), known, muted),
                    decision -> {
                        if (decisions != null) {
                            table.append(decision.row()).append('\n');
                        }
                        progress.advance(1);
                    });
        }
        if (decisions != null) {
            OutputFile.write(decisions, table.toString());
        }
        terminal.out()
                .print(
                        format.isJson()
                                ? ReplayJson.of(replay, ruleSettings.caution(), faults)
                                : ReplayText.of(replay, ruleSettings.caution(), faults, terminal.style()));
        return OK;
    }

    private List<Run> read(CommandSession session, List<String> faults) throws InputException {
        Terminal terminal = session.terminal();
        boolean live = sources.isLive();
        String user = sources.user != null || allUsers || !live ? sources.user : terminal.userName();
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (ProgressLine progress = terminal.progress("reading history", 0)) {
            Consumer<Run> keep = run -> {
                if (live || user == null || run.user().isEmpty() || run.user().equals(user)) {
                    runs.put(run.key(), run);
                }
                progress.advance(1);
            };
            for (Path file : sources.historyFiles) {
                sources.readJobs(session, file, job -> keep.accept(job.run()))
                        .faults()
                        .forEach(fault -> faults.add(file + ": " + fault));
            }
            if (live) {
                Instant now = terminal.clock().instant();
                Instant from = since == null
                        ? now.minus(session.site().historyWindow())
                        : LocalTimes.since(since, terminal.clock());
                ReadSummary tally = new Sacct(session.slurm()).runs(user, from, now.plusSeconds(1), keep);
                tally.faults().forEach(fault -> faults.add("sacct: " + fault));
            }
        }
        if (runs.isEmpty()) {
            throw new InputException((live ? "Slurm's accounting shows no jobs" : "the history has no jobs")
                    + (user == null ? "" : " of " + user)
                    + (live ? " in that period; --since goes further back" : ""));
        }
        if (runs.values().stream().noneMatch(LogTimeline::hasDate)) {
            throw new InputException(
                    "the history has no Submit, Start or End times, so its jobs cannot be put in order; add them to sacct's --format");
        }
        return List.copyOf(runs.values());
    }
}
