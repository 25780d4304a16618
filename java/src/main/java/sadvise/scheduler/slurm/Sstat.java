package sadvise.scheduler.slurm;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.HostList;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** What the running steps of a job have used so far. */
public final class Sstat {
    public static final List<String> FIELDS = List.of(
            "JobID",
            "NTasks",
            "Nodelist",
            "TRESUsageInTot",
            "TRESUsageInMax",
            "TRESUsageInMaxNode",
            "TRESUsageInMin",
            "TRESUsageInMinNode",
            "TRESUsageOutTot");

    /** One figure of a step: its sum over the tasks now, and the highest and lowest of their peaks, with the nodes. */
    public record Spread(double total, double most, String mostNode, double least, String leastNode) {}

    /**
     * A running step. CPU time and disk traffic add up over its life; the other totals are those of this moment.
     *
     * @param gpuPercent summed over GPUs. Like {@code gpuBytes}, it is null where Slurm does not track it, and zero
     *     where Slurm tracks it but cannot read the GPU.
     */
    public record Sample(
            String step,
            int tasks,
            List<String> nodes,
            Spread cpuSeconds,
            Spread memoryBytes,
            Memory disk,
            @Nullable Spread gpuPercent,
            @Nullable Spread gpuBytes) {
        public boolean isExtern() {
            return step.equals("extern");
        }
    }

    private Sstat() {}

    /** Slurm shows these only to the job's owner, root and SlurmUser; others get none. */
    public static List<Sample> fetch(SlurmCommands slurm, String rawId) throws SlurmException {
        String text = slurm.withTimeout(Duration.ofSeconds(20))
                .run(List.of(
                        "sstat",
                        "--allsteps",
                        "--noheader",
                        "--parsable2",
                        "--noconvert",
                        "--jobs=" + rawId,
                        "--format=" + String.join(",", FIELDS)));
        // The id of an array's last task brings the steps of all its tasks.
        return text.lines()
                .filter(line -> line.startsWith(rawId + "."))
                .flatMap(line -> parse(line).stream())
                .toList();
    }

    /** Reads a row of {@link #FIELDS}. Empty for any other line, and for a step without figures. */
    public static Optional<Sample> parse(String line) {
        List<String> cells = SlurmValues.split(line, "|");
        return cells.size() == FIELDS.size() && !cell(cells, "TRESUsageInTot").isEmpty()
                ? Optional.of(sample(cells))
                : Optional.empty();
    }

    private static Sample sample(List<String> cells) {
        String id = cell(cells, "JobID");
        double disk =
                bytes(amount(cells, "TRESUsageInTot", "fs/disk")) + bytes(amount(cells, "TRESUsageOutTot", "fs/disk"));
        return new Sample(
                id.substring(id.indexOf('.') + 1),
                Objects.requireNonNullElse(SlurmValues.count(cell(cells, "NTasks")), 1),
                HostList.expand(cell(cells, "Nodelist")),
                spread(cells, "cpu", Sstat::seconds),
                spread(cells, "mem", Sstat::bytes),
                new Memory((long) disk),
                gpuSpread(cells, "gres/gpuutil"),
                gpuSpread(cells, "gres/gpumem"));
    }

    private static @Nullable Spread gpuSpread(List<String> cells, String tres) {
        return SlurmValues.size(amount(cells, "TRESUsageInTot", tres)) == null
                ? null
                : spread(cells, tres, Sstat::bytes);
    }

    private static Spread spread(List<String> cells, String tres, ToDoubleFunction<String> reader) {
        return new Spread(
                reader.applyAsDouble(amount(cells, "TRESUsageInTot", tres)),
                reader.applyAsDouble(amount(cells, "TRESUsageInMax", tres)),
                amount(cells, "TRESUsageInMaxNode", tres),
                reader.applyAsDouble(amount(cells, "TRESUsageInMin", tres)),
                amount(cells, "TRESUsageInMinNode", tres));
    }

    private static String amount(List<String> cells, String field, String tres) {
        return new TresList(cell(cells, field)).get(tres);
    }

    private static String cell(List<String> cells, String field) {
        return cells.get(FIELDS.indexOf(field));
    }

    private static double seconds(String text) {
        return Objects.requireNonNullElse(SlurmValues.duration(text), Duration.ZERO)
                        .toMillis()
                / 1000.0;
    }

    private static double bytes(String text) {
        return (double)
                Objects.requireNonNullElse(SlurmValues.size(text), Memory.ZERO).bytes();
    }
}
