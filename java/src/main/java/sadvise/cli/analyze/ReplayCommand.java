package sadvise.cli.analyze;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayForecasts;
import sadvise.analysis.replay.ReplayedJob;
import sadvise.analysis.replay.WaitReplay;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.JobLog;
import sadvise.job.Caution;
import sadvise.job.InputException;
import sadvise.render.json.ReplayJson;
import sadvise.render.json.WaitReplayJson;
import sadvise.render.text.ReplayText;
import sadvise.render.text.WaitReplayText;
import sadvise.settings.Setting;
import sadvise.system.OutputFile;
import sadvise.system.terminal.Terminal;

@Command(
        name = "replay",
        description = "Show what following the advice would have saved and killed, over past jobs.",
        footer = {
            "  sadvise replay",
            "  sadvise replay --all-users --since 30d",
            "  sadvise replay --waits jobs.sacct.gz",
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

    @Option(
            names = "--soft-time",
            description =
                    "Give jobs planned times in place of cuts of their time limits. --decisions then has the plans.")
    boolean softTime;

    @Option(
            names = "--waits",
            description = "Instead, test how often what is said of waits would have held. It takes every user's jobs.")
    boolean waits;

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        sources.historyFiles.addAll(files);
        DataSources data = sources.open(session);
        if (allUsers && data.user() != null) {
            throw new InputException("--all-users and --user each choose whom to replay; give one of them");
        }
        if (waits) {
            return testWaits(session, data);
        }
        if (data.isLive() && !allUsers && data.user() == null) {
            data = data.withUser(terminal.userName());
        }
        Instant from = sources.start(since, session.site().historyWindow(), terminal.clock());
        if (decisions != null) {
            OutputFile.check(decisions, data.files());
        }
        if (caution != null) {
            // Mode apply would be one level more cautious than was asked.
            session.override(Setting.MODE, Setting.Mode.WARN);
            session.override(Setting.CAUTION, caution);
        }
        if (softTime) {
            session.override(Setting.PLANNED_TIME, true);
        }
        JobLog log = data.readLog(from, terminal.clock().instant());
        StringBuilder table = new StringBuilder(ReplayedJob.HEADER + "\n");
        ReplayForecasts forecasts = new ReplayForecasts();
        Replay replay = Replay.of(data, log.runs(), softTime, job -> {
            forecasts.add(job);
            table.append(decisions == null ? "" : (softTime ? job.plannedRow() : job.row()) + "\n");
        });
        if (decisions != null) {
            OutputFile.write(decisions, table.toString());
        }
        List<String> faults = log.faults();
        terminal.out()
                .print(
                        format.isJson()
                                ? ReplayJson.of(replay, forecasts, faults)
                                : ReplayText.of(replay, forecasts, faults, terminal.style()));
        return OK;
    }

    private int testWaits(CommandSession session, DataSources data) throws InputException {
        if (data.user() != null || decisions != null || caution != null || softTime) {
            throw new InputException(
                    "--waits tests the waits of all users, and takes no --user, --decisions, --caution or --soft-time");
        }
        Terminal terminal = session.terminal();
        JobLog log = data.readLog(
                sources.start(since, session.site().historyWindow(), terminal.clock()),
                terminal.clock().instant());
        WaitReplay replay = WaitReplay.of(log.runs());
        terminal.out()
                .print(
                        format.isJson()
                                ? WaitReplayJson.of(replay, log.faults())
                                : WaitReplayText.of(replay, log.faults(), terminal.style()));
        return OK;
    }
}
