package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.history.RecordedCut;
import sadvise.history.RunState;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/** The real controller, through Slurm's commands. */
public final class SlurmController implements Controller {
    private final SlurmCommands slurm;

    public SlurmController(SlurmCommands slurm) {
        this.slurm = slurm.withTimeout(Duration.ofSeconds(15));
    }

    @Override
    public Setup setup(String account) throws SlurmException {
        return setup(account, show("config"));
    }

    Setup setup(String account, String config) throws SlurmException {
        String slurmUser = setting(config, "SlurmUser").replaceFirst("\\(.*", "");
        // The controller's copy of the level is the one that counts, and it can lag behind the database's.
        boolean operator = List.of("root", slurmUser).contains(account)
                || Pattern.compile("(?m)^UserName=" + Pattern.quote(account) + "\\(.* AdminLevel=(Operator|Admin)")
                        .matcher(show("assoc_mgr", "flags=users", "users=" + account))
                        .find();
        return new Setup(
                operator,
                slurmUser,
                setting(config, "EpilogSlurmctld").startsWith("/"),
                Set.of("1", "yes").contains(setting(config, "JobRequeue").toLowerCase(Locale.ROOT)));
    }

    @Override
    public List<QueuedJob> jobs() throws SlurmException {
        return Squeue.list(slurm);
    }

    @Override
    public Optional<QueuedJob> job(String rawId) throws SlurmException {
        // An array's last task has the id of the whole array.
        return Squeue.list(slurm, "--jobs=" + rawId).stream()
                .filter(job -> job.rawId().equals(rawId))
                .findFirst();
    }

    @Override
    public SlurmLimits limits() throws SlurmException {
        return new SlurmLimits(
                show("partition"), show("assoc_mgr", "flags=assoc,qos"), qosTable(), show("reservation"));
    }

    @Override
    public Optional<Boolean> wasKilledForMemory(QueuedJob job) throws SlurmException {
        // Without cgroups, only a step's peak tells a kill for memory from any other.
        return new Sacct(slurm)
                .byId(List.of(job.id())).stream()
                        .filter(record -> record.run().rawId().equals(job.rawId())
                                && job.submit().equals(record.run().submit())
                                && record.run().state().hasEnded()
                                && record.steps().stream()
                                        .allMatch(step ->
                                                step.isExtern() || step.state().hasEnded()))
                        .findFirst()
                        .map(record -> record.run().state() == RunState.OUT_OF_MEMORY);
    }

    @Override
    public void requeue(QueuedJob job) throws SlurmException {
        slurm.run(List.of("scontrol", "requeue", job.id()));
    }

    @Override
    public void update(QueuedJob job, RecordedCut.Kind kind, long amount) throws SlurmException {
        String field = switch (kind) {
            case TIME -> "TimeLimit";
            case MEM -> "MinMemoryNode";
            case MEM_PER_CPU -> "MinMemoryCPU";
        };
        slurm.run(List.of("scontrol", "update", "JobId=" + job.id(), field + "=" + amount));
    }

    /** While slurmdbd is down no flag is known, and jobs are held to their partitions' limits. */
    private String qosTable() {
        try {
            return slurm.withTimeout(Duration.ofSeconds(3))
                    .run(List.of(
                            "sacctmgr", "--noheader", "--parsable2", "show", "qos", "format=Name,Flags,UsageFactor"));
        } catch (SlurmException e) {
            return "";
        }
    }

    String show(String... what) throws SlurmException {
        return slurm.run(Stream.concat(Stream.of("scontrol", "--all", "--oneliner", "show"), Stream.of(what))
                .toList());
    }

    /** From 24.05, a setting that can repeat has an index. */
    static String setting(String config, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + "(?:\\[0])? *= *(\\S*)").matcher(config);
        return line.find() ? line.group(1) : "";
    }
}
