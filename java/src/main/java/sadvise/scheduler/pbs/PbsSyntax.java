package sadvise.scheduler.pbs;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.scheduler.foreign.DirectiveSyntax;
import sadvise.scheduler.foreign.ForeignAmounts;

/**
 * The forms in which a PBS script asks for things.
 *
 * @param memory the resource that holds the memory; empty when the chunk does
 * @param gpus the same for GPUs
 * @param arrayFlag {@code J} for PBS Pro, {@code t} for Torque
 */
record PbsSyntax(Form form, @Nullable PbsChunks chunks, String memory, String gpus, String arrayFlag)
        implements DirectiveSyntax {
    /** The resources that can give a job its CPUs. The first that a script has counts. */
    enum Form {
        SELECT,
        NODES,
        MPPWIDTH,
        PROCS,
        NCPUS;

        String resource() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public List<String> format(Change change, Request after, int gpusPerNode) {
        EffectiveRequest effective = EffectiveRequest.of(after, Cluster.UNKNOWN);
        if (change instanceof Change.OfTime time) {
            Duration limit = time.limit();
            return List.of(String.format(
                    Locale.ROOT,
                    "-l walltime=%02d:%02d:%02d",
                    limit.toHours(),
                    limit.toMinutesPart(),
                    limit.toSecondsPart()));
        }
        if (change instanceof Change.OfMemory) {
            return List.of(memory.isEmpty() ? shape(after, effective, gpusPerNode) : memory(effective));
        }
        if (change instanceof Change.OfCount count) {
            // A total follows the number of nodes, and the number of CPUs if it was shared among those.
            boolean movesTotal = !memory.isEmpty()
                    && !memory.startsWith("p")
                    && after.memory() != null
                    && (count.what() == Change.Count.NODES || after.memory().kind() == MemoryRequest.Kind.PER_CPU);
            return movesTotal
                    ? List.of(shape(after, effective, gpusPerNode), memory(effective))
                    : List.of(shape(after, effective, gpusPerNode));
        }
        if (DirectiveSyntax.isOfGpus(change)) {
            return List.of(
                    gpus.isEmpty()
                            ? shape(after, effective, gpusPerNode)
                            : "-l " + gpus + "=" + gpusPerNode * effective.nodes());
        }
        return switch (change.option().name()) {
            case "array" -> List.of("-" + arrayFlag + " " + change.option().value());
            case "partition" -> List.of("-q " + change.option().value());
            default -> List.of();
        };
    }

    @Override
    public boolean leavesCpusOpen() {
        return chunks != null && chunks.cpus() == 0 && chunks.ranks() == 0;
    }

    @Override
    public String cpusVariable() {
        return form == Form.NODES || form == Form.PROCS ? "$PBS_NUM_PPN" : "$NCPUS";
    }

    @Override
    public String ranksVariable() {
        return form == Form.NODES || form == Form.PROCS ? "$PBS_NP" : "$(wc -l <$PBS_NODEFILE)";
    }

    private String shape(Request after, EffectiveRequest effective, int gpusPerNode) {
        String others = chunks == null
                ? ""
                : chunks.others().stream().map(other -> ":" + other).collect(Collectors.joining());
        boolean hasGpus = gpus.isEmpty() && gpusPerNode > 0;
        if (form == Form.NODES || (form == Form.PROCS && after.nodes() != null)) {
            return "-l nodes=" + effective.nodes() + ":ppn=" + effective.cpusPerNode()
                    + (hasGpus ? ":gpus=" + gpusPerNode : "") + others;
        }
        if (form != Form.SELECT) {
            return "-l " + form.resource() + "=" + (form == Form.MPPWIDTH ? effective.tasks() : effective.cpus());
        }
        int count = after.nodes() == null ? effective.tasks() : effective.nodes();
        int cpus = ForeignAmounts.divideUp(effective.cpus(), count);
        int ranks = ForeignAmounts.divideUp(effective.tasks(), count);
        Memory total = memory.isEmpty() ? effective.totalMemory() : null;
        return "-l select=" + count + ":ncpus=" + Math.max(cpus, Objects.requireNonNullElse(after.minCpus(), 0))
                + (chunks != null && chunks.ranks() > 0 ? ":mpiprocs=" + ranks : "")
                + (chunks != null && chunks.threads() > 0
                        ? ":ompthreads=" + Math.min(chunks.threads(), Math.max(1, cpus / ranks))
                        : "")
                + (total == null ? "" : ":mem=" + size(ForeignAmounts.share(total, count)))
                + (hasGpus ? ":ngpus=" + gpusPerNode : "")
                + others;
    }

    private String memory(EffectiveRequest effective) {
        Memory total = Objects.requireNonNullElse(effective.totalMemory(), Memory.ZERO);
        return "-l " + memory + "="
                + size(memory.startsWith("p") ? ForeignAmounts.share(total, effective.cpus()) : total);
    }

    private static String size(Memory amount) {
        return ForeignAmounts.withUnit(amount).toLowerCase(Locale.ROOT);
    }
}
