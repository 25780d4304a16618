package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.Timestamps;
import sadvise.scheduler.slurm.text.TresList;

/** Lists the controller's jobs with one request. */
final class Squeue {
    private static final List<String> FIELDS = List.of(
            "JobId",
            "ArrayJobId",
            "ArrayTaskId",
            "HetJobId",
            "UserName",
            "Account",
            "AssocId",
            "Partition",
            "QOS",
            "Reservation",
            "State",
            "SubmitTime",
            "StartTime",
            "EndTime",
            "Deadline",
            "TimeLimit",
            "TimeUsed",
            "MinMemory",
            "NumCPUs",
            "NumNodes",
            "NodeList",
            "tres-alloc",
            "RestartCnt",
            "Requeue",
            "BatchFlag",
            "exit_code",
            "Command",
            "Name");

    private Squeue() {}

    /** @param selection options that narrow the list */
    static List<QueuedJob> list(SlurmCommands slurm, String... selection) throws SlurmException {
        // Nothing is escaped, so with a delimiter that a user could guess, a job's name could pass for another row.
        String delimiter = "|" + UUID.randomUUID().toString().substring(24) + "|";
        List<String> command = new ArrayList<>(List.of(
                "squeue",
                "--noheader",
                "--all",
                "--local",
                "--noconvert",
                "--states=all",
                FIELDS.stream()
                        .map(field -> field + ":" + delimiter)
                        .collect(Collectors.joining(",", "--Format=", ""))));
        command.addAll(List.of(selection));
        return parse(slurm.run(command), delimiter);
    }

    static List<QueuedJob> parse(String output, String delimiter) throws SlurmException {
        List<String> cells = SlurmValues.split(output, delimiter);
        if (cells.size() % FIELDS.size() != 1 || !cells.get(cells.size() - 1).isBlank()) {
            throw new SlurmException(SlurmException.Kind.FAILED, "squeue's output does not have the fields asked for");
        }
        List<QueuedJob> jobs = new ArrayList<>();
        for (int at = 0; at + FIELDS.size() < cells.size(); at += FIELDS.size()) {
            List<String> row = cells.subList(at, at + FIELDS.size());
            jobs.add(read(field -> {
                String cell = row.get(FIELDS.indexOf(field));
                return cell.equals("(null)") || cell.equals("N/A") ? "" : cell;
            }));
        }
        return jobs;
    }

    private static QueuedJob read(UnaryOperator<String> cell) {
        ToIntFunction<String> count = field -> Objects.requireNonNullElse(SlurmValues.least(cell.apply(field)), 0);
        String rawId = cell.apply("JobId").strip();
        String tasks = cell.apply("ArrayTaskId").replaceFirst("%.*", "");
        return new QueuedJob(
                rawId,
                tasks.isEmpty()
                        ? rawId
                        : cell.apply("ArrayJobId") + "_" + (tasks.matches("\\d+") ? tasks : "[" + tasks + "]"),
                count.applyAsInt("HetJobId") != 0,
                cell.apply("UserName"),
                cell.apply("Account"),
                cell.apply("AssocId"),
                SlurmValues.split(cell.apply("Partition"), ","),
                cell.apply("QOS"),
                cell.apply("Reservation"),
                cell.apply("State"),
                Objects.requireNonNullElse(Timestamps.parse(cell.apply("SubmitTime")), Instant.EPOCH),
                Timestamps.parse(cell.apply("StartTime")),
                Timestamps.parse(cell.apply("EndTime")),
                Timestamps.parse(cell.apply("Deadline")),
                Durations.parse(cell.apply("TimeLimit")).orElse(null),
                Durations.parse(cell.apply("TimeUsed")).orElse(Duration.ZERO),
                Objects.requireNonNullElse(SlurmValues.mebibytes(cell.apply("MinMemory")), Memory.ZERO),
                Math.max(1, count.applyAsInt("NumCPUs")),
                Math.max(1, count.applyAsInt("NumNodes")),
                cell.apply("NodeList"),
                new TresList(cell.apply("tres-alloc")),
                count.applyAsInt("RestartCnt"),
                count.applyAsInt("Requeue") != 0 && count.applyAsInt("BatchFlag") != 0,
                // Slurm's own status for such a kill, bare or as a signal, by version.
                cell.apply("exit_code").matches("253|0:125"),
                cell.apply("Command"),
                cell.apply("Name"));
    }
}
