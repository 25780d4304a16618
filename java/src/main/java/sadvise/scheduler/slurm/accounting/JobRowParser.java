package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.NodeGroup;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.scheduler.slurm.text.Gres;
import sadvise.scheduler.slurm.text.HostList;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** Reads a job's own row. Its usage is what the row states, before any steps are added. */
final class JobRowParser {

    private final Map<String, String> words = new HashMap<>();
    private final Map<Allocation, Allocation> allocations = new HashMap<>();
    private String lastLine = "";
    private String lastWorkDir = "";
    private SubmitLine lastSubmitLine = SubmitLine.UNKNOWN;

    JobRecord read(String id, SacctCells cells) throws UnreadableRow {
        SubmitLine submitLine = submitLine(cells);
        Allocation allocation = allocations.computeIfAbsent(allocation(cells, submitLine), same -> same);
        RowTimes timing = RowTimes.of(cells, allocation.time());
        if (RowTimes.isBlank(cells)) {
            throw new UnreadableRow("its times are empty");
        }
        boolean neverRan = timing.state() == RunState.PENDING
                || cells.text(SacctField.NODE_LIST).startsWith("None ")
                || (timing.start() == null
                        && !cells.isEmpty(SacctField.START)
                        && (timing.elapsed() == null || timing.elapsed().isZero()));
        Run run = new Run(
                word(cells, SacctField.CLUSTER),
                id,
                cells.isEmpty(SacctField.RAW_ID) ? id : cells.text(SacctField.RAW_ID),
                word(cells, cells.has(SacctField.USER) ? SacctField.USER : SacctField.UID),
                word(cells, SacctField.ACCOUNT),
                word(cells, SacctField.PARTITION),
                word(cells, SacctField.QOS),
                word(cells, SacctField.NAME),
                timing.state(),
                cells.instant(SacctField.SUBMIT),
                eligible(cells),
                neverRan ? null : timing.start(),
                timing.end(),
                neverRan ? null : timing.elapsed(),
                allocation,
                usage(cells, allocation),
                submitLine.signature());
        return new JobRecord(
                run,
                word(cells, SacctField.STATE),
                JobExitCode.parse(cells.text(SacctField.EXIT)),
                word(cells, SacctField.REASON),
                neverRan ? "" : word(cells, SacctField.NODE_LIST),
                submitLine.options() != null ? submitLine.options() : impliedOptions(cells, allocation),
                List.of());
    }

    /** Only wait figures need it, so a time that cannot be read does not cost the row. */
    private static @Nullable Instant eligible(SacctCells cells) {
        try {
            return cells.instant(SacctField.ELIGIBLE);
        } catch (UnreadableRow unreadable) {
            return null;
        }
    }

    private static Usage usage(SacctCells cells, Allocation allocation) throws UnreadableRow {
        Duration cpuTime = StepRowParser.cpuTime(cells);
        // Only a file that was edited has a peak on the job's row, and it may be that of one task.
        Memory peak = positive(cells.size(SacctField.MAX_RSS));
        int tasks = Math.max(firstKnown(cells.count(SacctField.TASKS), 1), allocation.nodes());
        if (peak == null) {
            return cpuTime == null ? Usage.UNKNOWN : new Usage(cpuTime, null, null, null, null, null, null);
        }
        Memory total = peak.times(tasks);
        return new Usage(cpuTime, total, total.dividedBy(allocation.nodes()), null, null, null, null);
    }

    /** Up to Slurm 20.11, ReqMem shows that memory was asked for each CPU. */
    private static List<SlurmOption> impliedOptions(SacctCells cells, Allocation allocation) {
        Memory memory = allocation.memory();
        return memory != null && cells.text(SacctField.REQUESTED_MEMORY).endsWith("c")
                ? List.of(new SlurmOption(
                        "mem-per-cpu", memory.dividedBy(allocation.cpus()).option()))
                : List.of();
    }

    /** The tasks of an array come in a row, and all have one command line. */
    private SubmitLine submitLine(SacctCells cells) {
        if (cells.isEmpty(SacctField.SUBMIT_LINE)
                || cells.isCut(SacctField.SUBMIT_LINE)
                || cells.isCut(SacctField.WORK_DIR)) {
            return SubmitLine.UNKNOWN;
        }
        String line = cells.raw(SacctField.SUBMIT_LINE);
        String workDir = cells.text(SacctField.WORK_DIR);
        if (!line.equals(lastLine) || !workDir.equals(lastWorkDir)) {
            lastLine = line;
            lastWorkDir = workDir;
            lastSubmitLine = SubmitLine.of(line, workDir, this::shared);
        }
        return lastSubmitLine;
    }

    /** A cell's text, of which one copy is kept however many rows have it. */
    String word(SacctCells cells, SacctField field) {
        return shared(cells.text(field));
    }

    private String shared(String word) {
        return word.isEmpty() ? "" : words.computeIfAbsent(word, same -> same);
    }

    private static Allocation allocation(SacctCells cells, SubmitLine submitLine) throws UnreadableRow {
        TresList held = cells.tres(SacctField.TRES);
        TresList asked = cells.tres(SacctField.REQUESTED_TRES);
        int cpus = firstKnown(
                cells.count(SacctField.CPUS),
                SlurmValues.count(held.get("cpu")),
                cells.count(SacctField.REQUESTED_CPUS),
                SlurmValues.count(asked.get("cpu")));
        int nodes = firstKnown(nodes(cells), SlurmValues.count(asked.get("node")));
        int gpus = firstKnown(held.gpus(), asked.gpus());
        if (gpus == 0 && !cells.isEmpty(SacctField.GRES) && !cells.isCut(SacctField.GRES)) {
            gpus = Gres.gpus(cells.text(SacctField.GRES)).stream()
                    .mapToInt(NodeGroup.Gpus::count)
                    .sum();
        }
        Memory memory = SlurmValues.positiveMebibytes(held.get("mem"));
        if (memory == null) {
            memory = requestedMemory(cells, cpus, nodes);
        }
        if (memory == null) {
            memory = SlurmValues.positiveMebibytes(asked.get("mem"));
        }
        return new Allocation(cpus, nodes, gpus, memory, timeLimit(cells), memoryKind(cells, submitLine));
    }

    private static MemoryRequest.@Nullable Kind memoryKind(SacctCells cells, SubmitLine submitLine) {
        String asked = cells.text(SacctField.REQUESTED_MEMORY);
        MemoryRequest.Kind kind = asked.endsWith("c")
                ? MemoryRequest.Kind.PER_CPU
                : asked.endsWith("n") ? MemoryRequest.Kind.PER_NODE : null;
        for (SlurmOption option : Objects.requireNonNullElse(submitLine.options(), List.<SlurmOption>of())) {
            for (MemoryRequest.Kind each : MemoryRequest.Kind.values()) {
                kind = each.option().equals(option.name()) ? each : kind;
            }
        }
        return kind;
    }

    static int nodes(SacctCells cells) throws UnreadableRow {

        int nodes = firstKnown(
                cells.least(SacctField.NODES),
                cells.least(SacctField.ALLOCATED_NODES),
                SlurmValues.count(cells.tres(SacctField.TRES).get("node")));
        return nodes > 0
                ? nodes
                : firstKnown(
                        HostList.expand(cells.text(SacctField.NODE_LIST)).size(),
                        cells.least(SacctField.REQUESTED_NODES));
    }

    /** Up to Slurm 20.11 ReqMem is for each node or CPU, and ends in n or c. Since then it is the whole job's. */
    private static @Nullable Memory requestedMemory(SacctCells cells, int cpus, int nodes) throws UnreadableRow {
        String text = cells.text(SacctField.REQUESTED_MEMORY);
        if (text.isEmpty()) {
            return null;
        }
        boolean perCpu = text.endsWith("c");
        boolean perNode = text.endsWith("n");
        Memory amount = SlurmValues.mebibytes(perCpu || perNode ? text.substring(0, text.length() - 1) : text);
        if (amount == null) {
            if (!SacctCells.isAbsent(text) && !Character.isDigit(text.charAt(0))) {
                throw cells.invalid(SacctField.REQUESTED_MEMORY, "a size");
            }
            return null;
        }
        return positive(amount.times(perCpu ? cpus : perNode ? Math.max(1, nodes) : 1));
    }

    private static @Nullable TimeLimit timeLimit(SacctCells cells) throws UnreadableRow {
        SacctField field = cells.has(SacctField.LIMIT_MINUTES) ? SacctField.LIMIT_MINUTES : SacctField.LIMIT;
        String text = cells.text(field);
        if (SacctCells.isUnlimited(text)) {
            return TimeLimit.unlimited();
        }
        if (SacctCells.isInherited(text)) {
            return null;
        }
        Integer minutes = SlurmValues.count(text);
        Duration limit = minutes != null ? Duration.ofMinutes(minutes) : cells.duration(field);
        return limit == null || limit.isZero() ? null : TimeLimit.covering(limit);
    }

    static @Nullable Memory positive(@Nullable Memory amount) {
        return amount == null || amount.isZero() ? null : amount;
    }

    static int firstKnown(@Nullable Integer... counts) {
        for (Integer count : counts) {
            if (count != null && count > 0) {
                return count;
            }
        }
        return 0;
    }
}
