package sadvise.slurm.accounting;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.NodeGroup;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Option;
import sadvise.job.TimeLimit;
import sadvise.slurm.text.Gres;
import sadvise.slurm.text.HostList;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** Reads a job's own row. Its usage is what the row states, before any steps are folded in. */
final class JobRows {

    private final Map<String, String> words = new HashMap<>();
    private final Map<Allocation, Allocation> allocations = new HashMap<>();
    private String lastLine = "";
    private String lastWorkDir = "";
    private SubmitLine lastSubmitLine = SubmitLine.UNKNOWN;

    JobRecord read(String id, Cells cells) throws OddRow {
        Timing timing = Timing.of(cells);
        if (Timing.isBlank(cells)) {
            throw new OddRow("its times are empty");
        }
        boolean neverRan = timing.state() == RunState.PENDING
                || cells.text(Field.NODE_LIST).startsWith("None ")
                || (timing.start() == null
                        && !cells.isEmpty(Field.START)
                        && (timing.elapsed() == null || timing.elapsed().isZero()));
        Allocation allocation = allocations.computeIfAbsent(allocation(cells), same -> same);
        SubmitLine submitLine = submitLine(cells);
        Run run = new Run(
                word(cells, Field.CLUSTER),
                id,
                cells.isEmpty(Field.RAW_ID) ? id : cells.text(Field.RAW_ID),
                word(cells, cells.has(Field.USER) ? Field.USER : Field.UID),
                word(cells, Field.ACCOUNT),
                word(cells, Field.PARTITION),
                word(cells, Field.QOS),
                word(cells, Field.NAME),
                timing.state(),
                cells.instant(Field.SUBMIT),
                neverRan ? null : timing.start(),
                timing.end(),
                neverRan ? null : timing.elapsed(),
                allocation,
                usage(cells, allocation),
                submitLine.signature());
        return new JobRecord(
                run,
                word(cells, Field.STATE),
                Exit.parse(cells.text(Field.EXIT)),
                word(cells, Field.REASON),
                neverRan ? "" : word(cells, Field.NODE_LIST),
                submitLine.options() != null ? submitLine.options() : impliedOptions(cells, allocation),
                List.of());
    }

    private static Usage usage(Cells cells, Allocation allocation) throws OddRow {
        Duration cpuTime = StepRows.cpuTime(cells);
        // Only a file that was worked over has a peak on the job's row, and it may be that of one task.
        Memory peak = positive(cells.size(Field.MAX_RSS));
        int tasks = Math.max(firstKnown(cells.count(Field.TASKS), 1), allocation.nodes());
        if (peak == null) {
            return cpuTime == null ? Usage.UNKNOWN : new Usage(cpuTime, null, null, null, null, null, null);
        }
        Memory total = peak.times(tasks);
        return new Usage(cpuTime, total, total.dividedBy(allocation.nodes()), null, null, null, null);
    }

    /** Up to Slurm 20.11, ReqMem shows that memory was asked for each CPU. */
    private static List<Option> impliedOptions(Cells cells, Allocation allocation) {
        Memory memory = allocation.memory();
        return memory != null && cells.text(Field.REQUESTED_MEMORY).endsWith("c")
                ? List.of(new Option(
                        "mem-per-cpu", memory.dividedBy(allocation.cpus()).option()))
                : List.of();
    }

    /** The tasks of an array come in a row, and all have one command line. */
    private SubmitLine submitLine(Cells cells) {
        if (cells.isEmpty(Field.SUBMIT_LINE)) {
            return SubmitLine.UNKNOWN;
        }
        String line = cells.raw(Field.SUBMIT_LINE);
        String workDir = cells.text(Field.WORK_DIR);
        if (!line.equals(lastLine) || !workDir.equals(lastWorkDir)) {
            lastLine = line;
            lastWorkDir = workDir;
            lastSubmitLine = SubmitLine.of(line, workDir, this::shared);
        }
        return lastSubmitLine;
    }

    /** A cell's text, of which one copy is kept however many rows have it. */
    String word(Cells cells, Field field) {
        return shared(cells.text(field));
    }

    private String shared(String word) {
        return word.isEmpty() ? "" : words.computeIfAbsent(word, same -> same);
    }

    private static Allocation allocation(Cells cells) throws OddRow {
        TresList held = cells.tres(Field.TRES);
        TresList asked = cells.tres(Field.REQUESTED_TRES);
        int cpus = firstKnown(
                cells.count(Field.CPUS),
                Values.count(held.get("cpu")),
                cells.count(Field.REQUESTED_CPUS),
                Values.count(asked.get("cpu")));
        int nodes = firstKnown(nodes(cells), Values.count(asked.get("node")));
        int gpus = firstKnown(held.gpus(), asked.gpus());
        if (gpus == 0 && !cells.isEmpty(Field.GRES)) {
            gpus = Gres.gpus(cells.text(Field.GRES)).stream()
                    .mapToInt(NodeGroup.Gpus::count)
                    .sum();
        }
        Memory memory = Values.positiveMebibytes(held.get("mem"));
        if (memory == null) {
            memory = requestedMemory(cells, cpus, nodes);
        }
        if (memory == null) {
            memory = Values.positiveMebibytes(asked.get("mem"));
        }
        return new Allocation(cpus, nodes, gpus, memory, timeLimit(cells));
    }

    static int nodes(Cells cells) throws OddRow {

        int nodes = firstKnown(
                cells.least(Field.NODES),
                cells.least(Field.ALLOCATED_NODES),
                Values.count(cells.tres(Field.TRES).get("node")));
        return nodes > 0
                ? nodes
                : firstKnown(HostList.expand(cells.text(Field.NODE_LIST)).size(), cells.least(Field.REQUESTED_NODES));
    }

    /** Up to Slurm 20.11 ReqMem is for each node or CPU, and ends in n or c. Since then it is the whole job's. */
    private static @Nullable Memory requestedMemory(Cells cells, int cpus, int nodes) throws OddRow {
        String text = cells.text(Field.REQUESTED_MEMORY);
        if (text.isEmpty()) {
            return null;
        }
        boolean perCpu = text.endsWith("c");
        boolean perNode = text.endsWith("n");
        Memory amount = Values.mebibytes(perCpu || perNode ? text.substring(0, text.length() - 1) : text);
        if (amount == null) {
            if (!Cells.isAbsent(text) && !Character.isDigit(text.charAt(0))) {
                throw cells.odd(Field.REQUESTED_MEMORY, "a size");
            }
            return null;
        }
        return positive(amount.times(perCpu ? cpus : perNode ? Math.max(1, nodes) : 1));
    }

    private static @Nullable TimeLimit timeLimit(Cells cells) throws OddRow {
        Field field = cells.has(Field.LIMIT_MINUTES) ? Field.LIMIT_MINUTES : Field.LIMIT;
        String text = cells.text(field);
        if (Cells.isUnlimited(text)) {
            return TimeLimit.unlimited();
        }
        if (Cells.isInherited(text)) {
            return null;
        }
        Integer minutes = Values.count(text);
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
