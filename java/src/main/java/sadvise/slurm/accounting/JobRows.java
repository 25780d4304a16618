package sadvise.slurm.accounting;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.NodeGroup;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Option;
import sadvise.job.Signature;
import sadvise.job.TimeLimit;
import sadvise.script.Signatures;
import sadvise.script.SubmitCommand;
import sadvise.script.Words;
import sadvise.slurm.text.Gres;
import sadvise.slurm.text.HostList;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** Reads a job's own row. Its usage is what the row states, before any steps are folded in. */
final class JobRows {
    /** The rest of a command line may hold secrets. */
    private static final Set<String> RESOURCE_OPTIONS = Set.of(
            "mem",
            "mem-per-cpu",
            "mem-per-gpu",
            "nodes",
            "ntasks",
            "ntasks-per-node",
            "cpus-per-task",
            "cpus-per-gpu",
            "mincpus",
            "gres",
            "gpus",
            "gpus-per-node",
            "gpus-per-task",
            "exclusive",
            "constraint",
            "array");

    private final Map<String, String> words = new HashMap<>();
    private final Map<Allocation, Allocation> allocations = new HashMap<>();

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
        Duration cpuTime = StepRows.cpuTime(cells);
        Memory peak = cells.size(Field.MAX_RSS);
        Allocation allocation = allocations.computeIfAbsent(allocation(cells), same -> same);
        // Only a file that was worked over has a peak on the job's row, and it may be that of one task.
        Integer tasks = cells.count(Field.TASKS);
        Memory total = peak == null || peak.isZero()
                ? null
                : peak.times(Math.max(tasks == null ? 1 : Math.max(1, tasks), allocation.nodes()));
        Usage usage = cpuTime == null && total == null
                ? Usage.UNKNOWN
                : new Usage(
                        cpuTime,
                        total,
                        total == null ? null : total.dividedBy(allocation.nodes()),
                        null,
                        null,
                        null,
                        null);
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
                usage,
                signature(cells));
        return new JobRecord(
                run,
                word(cells, Field.STATE),
                Exit.parse(cells.text(Field.EXIT)),
                word(cells, Field.REASON),
                neverRan ? "" : word(cells, Field.NODE_LIST),
                options(cells, allocation),
                List.of());
    }

    private static List<Option> options(Cells cells, Allocation allocation) {
        List<String> words = Words.split(cells.text(Field.SUBMIT_LINE));
        if (words.size() > 1) {
            return SubmitCommand.parse(words.get(0), words.subList(1, words.size())).options().stream()
                    .filter(option -> RESOURCE_OPTIONS.contains(option.name()))
                    .toList();
        }
        Memory memory = allocation.memory();
        return memory != null && cells.text(Field.REQUESTED_MEMORY).endsWith("c")
                ? List.of(new Option(
                        "mem-per-cpu", memory.dividedBy(allocation.cpus()).option()))
                : List.of();
    }

    private Signature signature(Cells cells) {
        if (cells.isEmpty(Field.SUBMIT_LINE)) {
            return Signature.UNKNOWN;
        }
        Signature signature = Signatures.ofSubmitLine(cells.raw(Field.SUBMIT_LINE), cells.text(Field.WORK_DIR));
        return new Signature(shared(signature.script()), shared(signature.shape()), shared(signature.lineDigest()));
    }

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
        Memory memory = positive(Values.mebibytes(held.get("mem")));
        if (memory == null) {
            memory = requestedMemory(cells, cpus, nodes);
        }
        if (memory == null) {
            memory = positive(Values.mebibytes(asked.get("mem")));
        }
        return new Allocation(cpus, nodes, gpus, memory, timeLimit(cells));
    }

    static int nodes(Cells cells) throws OddRow {
        // A job that waits may have asked for a range, such as 2-4.
        int nodes = firstKnown(
                least(cells, Field.NODES),
                least(cells, Field.ALLOCATED_NODES),
                Values.count(cells.tres(Field.TRES).get("node")));
        return nodes > 0
                ? nodes
                : firstKnown(HostList.expand(cells.text(Field.NODE_LIST)).size(), least(cells, Field.REQUESTED_NODES));
    }

    private static @Nullable Integer least(Cells cells, Field field) throws OddRow {
        int dash = cells.text(field).indexOf('-');
        return dash > 0 ? Values.count(cells.text(field).substring(0, dash)) : cells.count(field);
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
        return limit == null || limit.isZero() ? null : TimeLimit.ofMinutes((limit.toSeconds() + 59) / 60);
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
