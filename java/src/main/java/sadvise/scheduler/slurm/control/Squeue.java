package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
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

    private static final List<String> STARTED_FIELDS = List.of(
            "JobId",
            "ArrayJobId",
            "ArrayTaskId",
            "HetJobId",
            "UserName",
            "Account",
            "Partition",
            "QOS",
            "State",
            "StartTime",
            "NumNodes",
            "tres-alloc",
            "BatchFlag",
            "Name");

    private Squeue() {}

    /** @param selection options that narrow the list */
    static List<QueuedJob> list(SlurmCommands slurm, String... selection) throws SlurmException {
        return ask(slurm, FIELDS, Squeue::read, "all", selection);
    }

    /** The jobs that are running or suspended, with fewer fields. */
    static List<StartedJob> started(SlurmCommands slurm) throws SlurmException {
        return ask(slurm, STARTED_FIELDS, Squeue::readStarted, "running,suspended,stopped");
    }

    private static <T> List<T> ask(
            SlurmCommands slurm,
            List<String> fields,
            Function<UnaryOperator<String>, T> reader,
            String states,
            String... selection)
            throws SlurmException {
        // Nothing is escaped, so with a delimiter that a user could guess, a job's name could pass for another row.
        String delimiter = "|" + UUID.randomUUID().toString().substring(24) + "|";
        List<String> command = new ArrayList<>(List.of(
                "squeue",
                "--noheader",
                "--all",
                "--local",
                "--noconvert",
                "--states=" + states,
                fields.stream()
                        .map(field -> field + ":" + delimiter)
                        .collect(Collectors.joining(",", "--Format=", ""))));
        command.addAll(List.of(selection));
        return parse(slurm.run(command), delimiter, fields, reader);
    }

    static List<QueuedJob> parse(String output, String delimiter) throws SlurmException {
        return parse(output, delimiter, FIELDS, Squeue::read);
    }

    private static <T> List<T> parse(
            String output, String delimiter, List<String> fields, Function<UnaryOperator<String>, T> reader)
            throws SlurmException {
        List<String> cells = SlurmValues.split(output, delimiter);
        if (cells.size() % fields.size() != 1 || !cells.get(cells.size() - 1).isBlank()) {
            throw new SlurmException(SlurmException.Kind.FAILED, "squeue's output does not have the fields asked for");
        }
        List<T> jobs = new ArrayList<>();
        for (int at = 0; at + fields.size() < cells.size(); at += fields.size()) {
            List<String> row = cells.subList(at, at + fields.size());
            jobs.add(reader.apply(field -> {
                String cell = row.get(fields.indexOf(field));
                return cell.equals("(null)") || cell.equals("N/A") ? "" : cell;
            }));
        }
        return jobs;
    }

    private static String id(UnaryOperator<String> cell) {
        String tasks = cell.apply("ArrayTaskId").replaceFirst("%.*", "");
        return tasks.isEmpty()
                ? cell.apply("JobId").strip()
                : cell.apply("ArrayJobId") + "_" + (tasks.matches("\\d+") ? tasks : "[" + tasks + "]");
    }

    private static StartedJob readStarted(UnaryOperator<String> cell) {
        ToIntFunction<String> count = field -> Objects.requireNonNullElse(SlurmValues.least(cell.apply(field)), 0);
        TresList held = new TresList(cell.apply("tres-alloc"));
        return new StartedJob(
                cell.apply("JobId").strip(),
                id(cell),
                count.applyAsInt("HetJobId") != 0,
                cell.apply("UserName"),
                cell.apply("Account"),
                cell.apply("Partition"),
                cell.apply("QOS"),
                cell.apply("State").equals("RUNNING"),
                Objects.requireNonNullElse(Timestamps.parse(cell.apply("StartTime")), Instant.EPOCH),
                Math.max(1, count.applyAsInt("NumNodes")),
                Objects.requireNonNullElse(held.gpus(), 0),
                Objects.requireNonNullElse(SlurmValues.mebibytes(held.get("mem")), Memory.ZERO),
                count.applyAsInt("BatchFlag") != 0,
                SlurmValues.excerpt(cell.apply("Name"), 60));
    }

    private static QueuedJob read(UnaryOperator<String> cell) {
        ToIntFunction<String> count = field -> Objects.requireNonNullElse(SlurmValues.least(cell.apply(field)), 0);
        return new QueuedJob(
                cell.apply("JobId").strip(),
                id(cell),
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
