package sadvise.scheduler.slurm.control;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import sadvise.history.Run;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.discovery.SlurmConfigParser;
import sadvise.scheduler.slurm.text.SlurmValues;

/** The real cluster's running jobs, through Slurm's commands. */
public final class SlurmJobMonitor implements JobMonitor {
    private static final Pattern GPU_ENTRY = Pattern.compile("(?:^|,)gpu:");

    private final SlurmCommands slurm;
    private final SlurmController controller;

    public SlurmJobMonitor(SlurmCommands slurm) {
        this.slurm = slurm.withTimeout(Duration.ofSeconds(30));
        this.controller = new SlurmController(slurm);
    }

    @Override
    public Abilities abilities(String account) throws SlurmException {
        String config = controller.show("config");
        return new Abilities(
                controller.setup(account, config),
                mentions(config, "PrivateData", "jobs"),
                new ClusterSnapshot(config, "", "", "").toCluster().accounting(),
                mentions(config, "JobAcctGatherParams", "overmemorykill")
                        || (mentions(config, "TaskPlugin", "cgroup") && mentions(config, "ConstrainRAMSpace", "yes")),
                mentions(config, "AccountingStorageTRES", "gres/gpuutil"),
                mentions(config, "PrologFlags", "contain"),
                gpuNodes(slurm.run(List.of("sinfo", "--noheader", "--all", "--Node", "--format=%N|%v|%G"))));
    }

    static Map<String, GpuNode> gpuNodes(String sinfo) {
        Map<String, GpuNode> nodes = new HashMap<>();
        sinfo.lines().map(line -> SlurmValues.split(line, "|")).forEach(cells -> {
            long types = cells.size() == 3
                    ? GPU_ENTRY.matcher(cells.get(2)).results().count()
                    : 0;
            if (types > 0) {
                nodes.put(cells.get(0), new GpuNode(SlurmConfigParser.version(cells.get(1)), types == 1));
            }
        });
        return nodes;
    }

    @Override
    public List<StartedJob> jobs() throws SlurmException {
        return Squeue.started(slurm);
    }

    @Override
    public Samples sample(Path socket, List<String> rawIds) throws SlurmException {
        return SstatSocket.ask(socket, rawIds);
    }

    @Override
    public void cancel(StartedJob job) throws SlurmException {
        slurm.run(List.of("scancel", job.id()));
    }

    @Override
    public Optional<Run> ended(String id, Instant start) throws SlurmException {
        return new Sacct(slurm)
                .byId(List.of(id)).stream()
                        .map(JobRecord::run)
                        .filter(run -> run.id().equals(id)
                                && start.equals(run.start())
                                && run.state().hasEnded())
                        .findFirst();
    }

    private static boolean mentions(String config, String name, String word) {
        return SlurmController.setting(config, name).toLowerCase(Locale.ROOT).contains(word);
    }
}
