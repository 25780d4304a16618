package sadvise.scheduler.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.scheduler.foreign.DirectiveSyntax;
import sadvise.scheduler.foreign.ForeignAmounts;

/**
 * The forms in which an LSF script asks for things.
 *
 * @param suffix such as {@code /task} after the reserved memory, or empty
 * @param withUnit whether the script writes a unit after its memory
 * @param reserves whether memory is to be written as {@code rusage}
 * @param limits whether it is to be written as {@code -M}
 * @param limitIsWhole whether {@code -M} is for a host although {@code rusage} is for a slot
 * @param bindsCores whether {@code affinity} gives each slot several cores
 * @param countsNodes whether it has {@code -nnodes}
 * @param oneHost whether it has {@code span[hosts=1]}
 */
record LsfSyntax(
        LsfMemory site,
        boolean perSlot,
        String suffix,
        boolean withUnit,
        boolean reserves,
        boolean limits,
        boolean limitIsWhole,
        boolean bindsCores,
        boolean countsNodes,
        boolean oneHost)
        implements DirectiveSyntax {
    @Override
    public List<String> format(Change change, Request after, int gpusPerNode) {
        EffectiveRequest effective = EffectiveRequest.of(after, Cluster.UNKNOWN);
        if (change instanceof Change.OfTime time) {
            return List.of(String.format(
                    Locale.ROOT,
                    "-W %d:%02d",
                    time.limit().toHours(),
                    time.limit().toMinutesPart()));
        }
        if (change instanceof Change.OfMemory) {
            return memory(effective);
        }
        if (change instanceof Change.OfCount) {
            return slots(after, effective);
        }
        if (DirectiveSyntax.isOfGpus(change)) {
            return gpusPerNode == 0 ? List.of() : List.of("-gpu \"num=" + gpusPerNode + "\"");
        }
        String value = change.option().value();
        return switch (change.option().name()) {
            case "array" -> List.of("-J \"" + after.name() + "[" + value.replaceFirst("%|$", "]$0") + "\"");
            case "partition" -> List.of("-q " + value);
            default -> List.of();
        };
    }

    @Override
    public String cpusVariable() {
        return "$LSB_DJOB_NUMPROC";
    }

    @Override
    public String ranksVariable() {
        return "$LSB_DJOB_NUMPROC";
    }

    private List<String> slots(Request after, EffectiveRequest effective) {
        if (countsNodes) {
            return List.of("-nnodes " + effective.nodes());
        }
        int slots = bindsCores ? effective.tasks() : effective.cpus();
        List<String> options = new ArrayList<>(List.of("-n " + slots));
        if (after.nodes() != null && !(oneHost && effective.nodes() == 1)) {
            options.add("-R \"span["
                    + (effective.nodes() == 1
                            ? "hosts=1"
                            : "ptile=" + ForeignAmounts.divideUp(slots, effective.nodes()))
                    + "]\"");
        }
        if (bindsCores) {
            options.add("-R \"affinity[core(" + effective.cpus() / effective.tasks() + ")]\"");
        }
        return options;
    }

    private List<String> memory(EffectiveRequest effective) {
        Memory total = Objects.requireNonNullElse(effective.totalMemory(), Memory.ZERO);
        Memory perHost = ForeignAmounts.share(total, effective.nodes());
        Memory amount = perSlot
                ? ForeignAmounts.share(total, bindsCores ? effective.tasks() : effective.cpus())
                : suffix.equals("/job") ? total : perHost;
        List<String> options = new ArrayList<>();
        if (reserves) {
            options.add("-R \"rusage[mem=" + size(amount) + suffix + "]\"");
        }
        if (limits) {
            options.add("-M " + size(limitIsWhole ? perHost : amount));
        }
        return options;
    }

    private String size(Memory amount) {
        return withUnit || amount.bytes() % site.unit().bytes() != 0
                ? ForeignAmounts.withUnit(amount)
                : Long.toString(amount.bytes() / site.unit().bytes());
    }
}
