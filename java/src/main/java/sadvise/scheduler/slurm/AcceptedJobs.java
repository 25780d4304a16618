package sadvise.scheduler.slurm;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sadvise.job.ArrayRequest;
import sadvise.job.Memory;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.policy.SubmitKind;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.Timestamps;
import sadvise.scheduler.slurm.text.TresList;
import sadvise.script.option.ResolvedOptions;
import sadvise.settings.JobSettings;

/**
 * Lists everyone's submissions. The controller gives those that have not started, because accounting leaves out a job
 * that is held or waits for another. Accounting gives the rest, because only it keeps what a started job asked for.
 */
public final class AcceptedJobs {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final List<String> SQUEUE_FIELDS = List.of("""
        ArrayJobId ArrayTaskId HetJobId HetJobOffset UserName Account Partition QOS Feature SubmitTime TimeLimit
        tres-alloc MaxNodes MinMemory mem-per-tres cpus-per-tres tres-per-node Threads OverSubscribe State BatchFlag
        NodeList Comment Name""".split("\\s+"));
    private static final List<String> SACCT_FIELDS =
            List.of("JobID User Account Partition QOS Submit Start End TimelimitRaw ReqTRES AllocTRES Comment JobName"
                    .split(" ", -1));
    private static final Pattern PER_GPU = Pattern.compile("gpu(?::[^:,=]+)?[:=](\\d{1,9})(?:,|$)");

    /** The rows of one submission, as they are read. */
    private static final class Rows {
        final Set<Figures> figures = new LinkedHashSet<>();
        /** For each second, the tasks that started in it less those that ended. */
        final SortedMap<Instant, Integer> runningChange = new TreeMap<>();

        final Set<String> startedTasks = new HashSet<>();
        String name = "";
        String reason = "";
        Instant submit = Instant.MAX;
        SubmitKind kind = SubmitKind.UNKNOWN;
        int waitingTasks;
        int throttle;

        /** Accounting keeps no throttle, so once every task has started, only those that ran together count. */
        int arrayWidth() {
            if (waitingTasks > 0) {
                return Math.min(throttle, waitingTasks + startedTasks.size());
            }
            int running = 0;
            int most = 0;
            for (int change : runningChange.values()) {
                running += change;
                most = Math.max(most, running);
            }
            return most;
        }
    }

    private record Key(String user, String id) {}

    private final SlurmCommands slurm;
    private final Map<Key, Rows> jobs = new LinkedHashMap<>();

    private AcceptedJobs(SlurmCommands slurm) {
        this.slurm = slurm.withTimeout(TIMEOUT);
    }

    /** The jobs that the controller holds, and those that accounting, if there is any, has in a window. */
    public static List<AcceptedJob> list(SlurmCommands slurm, boolean hasAccounting, Instant from, Instant to)
            throws SlurmException {
        AcceptedJobs reader = new AcceptedJobs(slurm);
        // sacct and squeue escape nothing, so a job's name could forge a row if a user could guess the delimiter.
        String delimiter = "|" + UUID.randomUUID().toString().substring(24) + "|";
        // From 26.05, OverSubscribe is NO for every job that does not share, and whole nodes have a field of their own.
        boolean ownField = slurm.run(List.of("squeue", "--version"))
                        .replaceFirst("^\\D*", "")
                        .compareTo("26.05")
                >= 0;
        reader.read(
                List.of(
                        "squeue",
                        "--noheader",
                        "--all",
                        "--local",
                        "--noconvert",
                        "--states=all",
                        SQUEUE_FIELDS.stream()
                                .map(field -> (ownField ? field.replace("OverSubscribe", "Exclusive") : field) + ":"
                                        + delimiter)
                                .collect(Collectors.joining(",", "--Format=", ""))),
                delimiter,
                SQUEUE_FIELDS,
                cell -> reader.addQueued(cell, ownField ? "NODE" : "NO"));
        if (hasAccounting) {
            reader.read(
                    List.of(
                            "sacct",
                            "--noheader",
                            "--parsable",
                            "--delimiter=" + delimiter,
                            "--noconvert",
                            "--duplicates",
                            "--allocations",
                            "--allusers",
                            "--starttime=" + inUtc(from),
                            "--endtime=" + inUtc(to),
                            "--format=" + String.join(",", SACCT_FIELDS)),
                    delimiter,
                    SACCT_FIELDS,
                    reader::addAccounted);
        }
        return reader.jobs.entrySet().stream()
                .map(job -> assemble(job.getKey(), job.getValue()))
                .toList();
    }

    private static AcceptedJob assemble(Key key, Rows rows) {
        int width = rows.arrayWidth();
        return new AcceptedJob(
                key.id,
                key.user,
                rows.name,
                rows.submit,
                rows.kind,
                rows.reason,
                rows.figures.stream()
                        .map(each -> each.withArrayWidth(width).withThrottle(rows.throttle))
                        .toList());
    }

    private void read(List<String> command, String delimiter, List<String> fields, Consumer<UnaryOperator<String>> rows)
            throws SlurmException {
        String fault = slurm.stream(
                command,
                output -> SacctRowSplitter.read(
                        output,
                        delimiter,
                        fields.size(),
                        row -> rows.accept(field -> {
                            String cell = row.cells().get(fields.indexOf(field));
                            return cell.equals("(null)") || cell.equals("N/A") ? "" : cell;
                        })));
        if (!fault.isEmpty()) {
            throw new SlurmException(SlurmException.Kind.FAILED, command.get(0) + "'s output " + fault);
        }
    }

    /** A requeue gives a job a new submit time, so the earliest is kept. */
    private Rows rowsOf(String user, String id, String name, String submitted, String comment) {
        Rows rows = jobs.computeIfAbsent(new Key(user, id), key -> new Rows());
        rows.reason =
                rows.reason.isEmpty() ? JobSettings.NONE.withComment(comment).reason() : rows.reason;
        Instant submit = Objects.requireNonNullElse(Timestamps.parse(submitted), Instant.EPOCH);
        if (submit.isBefore(rows.submit)) {
            rows.submit = submit;
            rows.name = name;
        }
        return rows;
    }

    /** @param exclusive what the OverSubscribe cell holds for a job with whole nodes */
    private void addQueued(UnaryOperator<String> cell, String exclusive) {
        String id = count(cell.apply("HetJobId")) == 0
                ? cell.apply("ArrayJobId")
                : cell.apply("HetJobId") + "+" + cell.apply("HetJobOffset");
        Rows rows =
                rowsOf(cell.apply("UserName"), id, cell.apply("Name"), cell.apply("SubmitTime"), cell.apply("Comment"));
        rows.kind = count(cell.apply("BatchFlag")) > 0 ? SubmitKind.BATCH : SubmitKind.INTERACTIVE;
        // A job that is completing may already have lost its nodes.
        if (!cell.apply("NodeList").isEmpty() || !cell.apply("State").matches("PENDING|CANCELLED")) {
            return;
        }
        // A controller that has restarted has lost some of a cancelled job's TRES.
        if (cell.apply("State").equals("CANCELLED") && !cell.apply("tres-alloc").contains("cpu=")) {
            return;
        }
        String tasks = cell.apply("ArrayTaskId");
        ArrayRequest array = tasks.matches("\\d*")
                ? null
                : ResolvedOptions.toRequest(List.of(new SlurmOption("array", tasks)))
                        .array();
        if (array != null) {
            rows.waitingTasks = array.tasks();
            rows.throttle = array.throttle() == null || array.throttle() == 0 ? Figures.UNLIMITED : array.throttle();
        }
        long perGpu = ofGpus(cell.apply("mem-per-tres"));
        long each = mebibytes(cell.apply("MinMemory"));
        rows.figures.add(requested(cell, cell.apply("tres-alloc"), cell.apply("TimeLimit"))
                .constraint(cell.apply("Feature"))
                .maxNodes(count(cell.apply("MaxNodes")))
                .memoryEach(each == 0 && perGpu == 0 ? Figures.WHOLE_NODE : each)
                .memoryPerGpu(perGpu)
                .gpusPerNode(ofGpus(cell.apply("tres-per-node")))
                .cpusPerGpu(ofGpus(cell.apply("cpus-per-tres")))
                .threadsPerCore(count(cell.apply("Threads")))
                .exclusive(cell.apply("OverSubscribe").equals(exclusive))
                .build());
    }

    private void addAccounted(UnaryOperator<String> cell) {
        String id = cell.apply("JobID");
        Rows rows = rowsOf(
                cell.apply("User"),
                id.replaceFirst("_.*", ""),
                cell.apply("JobName"),
                cell.apply("Submit"),
                cell.apply("Comment"));
        TresList held = new TresList(cell.apply("AllocTRES"));
        Instant start = Timestamps.parse(cell.apply("Start"));
        if (start == null || count(held.get("cpu")) == 0) {
            return;
        }
        if (id.contains("_")) {
            rows.startedTasks.add(id);
            rows.runningChange.merge(start, 1, Integer::sum);
            Instant end = Timestamps.parse(cell.apply("End"));
            rows.runningChange.merge(end == null ? Instant.MAX : end, -1, Integer::sum);
        }
        rows.figures.add(requested(cell, cell.apply("ReqTRES"), cell.apply("TimelimitRaw"))
                .heldCpus(count(held.get("cpu")))
                .heldNodes(Math.max(1, count(held.get("node"))))
                .heldGpus(Objects.requireNonNullElse(held.gpus(), 0))
                .heldMemory(mebibytes(held.get("mem")))
                .build());
    }

    private static AcceptedJobFiguresBuilder requested(UnaryOperator<String> cell, String tres, String limit) {
        TresList asked = new TresList(tres);
        return AcceptedJobFiguresBuilder.builder()
                .account(cell.apply("Account"))
                .partition(cell.apply("Partition"))
                .qos(cell.apply("QOS"))
                .constraint("")
                .minutes(TimeLimit.parseOption(limit)
                        .filter(time -> !limit.equals("0"))
                        .map(TimeLimit::length)
                        .map(Duration::toMinutes)
                        .orElse(limit.equals("UNLIMITED") ? Figures.UNLIMITED : 0L))
                .cpus(Math.max(1, count(asked.get("cpu"))))
                .nodes(Math.max(1, count(asked.get("node"))))
                .gpus(Objects.requireNonNullElse(asked.gpus(), 0))
                .memory(mebibytes(asked.get("mem")));
    }

    /** The number in a list such as {@code gres:gpu:a100:2}; 0 if it has none. */
    private static int ofGpus(String list) {
        Matcher number = PER_GPU.matcher(list);
        return number.find() ? Integer.parseInt(number.group(1)) : 0;
    }

    private static String inUtc(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString().replace("Z", "");
    }

    private static int count(String text) {
        return Objects.requireNonNullElse(SlurmValues.count(text), 0);
    }

    private static long mebibytes(String text) {
        return Objects.requireNonNullElse(SlurmValues.mebibytes(text), Memory.ZERO)
                .mib();
    }
}
