package sadvise.cli.analyze;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.RiskCases;
import sadvise.analysis.replay.RiskFit;
import sadvise.cli.Subcommand;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.JobLog;
import sadvise.job.InputException;
import sadvise.render.text.RiskText;
import sadvise.system.OutputFile;
import sadvise.system.terminal.Terminal;

@Command(
        name = "fit-risk",
        description = "Fit the risk model to job logs, and test it on each log left out.",
        footer = {"  sadvise fit-risk east.sacct.gz west.sacct.gz --output risk-weights.tsv"})
public final class FitRiskCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "A saved job log of one site or period.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--output", paramLabel = "FILE", description = "Also write the weights, as the build reads them.")
    @Nullable
    Path output;

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        if (output != null) {
            OutputFile.check(output, files);
        }
        List<RiskCases> logs = new ArrayList<>();
        for (Path file : files) {
            DataSources data = new DataSources(session, List.of(file), List.of(), null, null, null);
            JobLog log = data.readFiles((source, job) -> {});
            log.faults().forEach(terminal::note);
            Replay.requireDates(data, log.runs());
            logs.add(RiskCases.of(file.toString(), log.runs(), Cluster.UNKNOWN));
        }
        RiskFit fit = RiskFit.of(logs);
        if (output != null) {
            OutputFile.write(output, fit.weights().toText());
        }
        terminal.out().print(RiskText.of(fit, terminal.style()));
        return OK;
    }
}
