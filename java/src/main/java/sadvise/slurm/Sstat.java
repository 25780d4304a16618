package sadvise.slurm;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.slurm.text.HostList;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** What the running steps of a job have used so far. */
public final class Sstat {
    private static final List<String> FIELDS = List.of(
            "JobID",
            "NTasks",
            "Nodelist",
            "TRESUsageInTot",
            "TRESUsageInMax",
            "TRESUsageInMaxNode",
            "TRESUsageInMin",
            "TRESUsageInMinNode",
            "TRESUsageOutTot");

    /** One figure of a step: its sum over the tasks, and its largest and smallest task with their nodes. */
    public record Spread(double total, double most, String mostNode, double least, String leastNode) {}

    /** A running step. GPU use is in percent summed over GPUs, and null where it is not measured. */
    public record Sample(
            String step,
            int tasks,
            List<String> nodes,
            Spread cpuSeconds,
            Spread memoryBytes,
            Memory disk,
            @Nullable Integer gpuUtilisation) {}

    private Sstat() {}

    /** Slurm shows these only to the job's owner and to admins; others get none. */
    public static List<Sample> fetch(Slurm slurm, String rawId) throws SlurmException {
        String text = slurm.withTimeout(Duration.ofSeconds(20))
                .run(List.of(
                        "sstat",
                        "--allsteps",
                        "--noheader",
                        "--parsable2",
                        "--noconvert",
                        "--jobs=" + rawId,
                        "--format=" + String.join(",", FIELDS)));
        return text.lines()
                .map(line -> Values.split(line, "|"))
                .filter(cells -> cells.size() == FIELDS.size() && !cells.get(3).isEmpty())
                .map(Sstat::sample)
                .toList();
    }

    private static Sample sample(List<String> cells) {
        TresList total = new TresList(cells.get(3));
        Memory disk =
                new Memory((long) (bytes(total.get("fs/disk")) + bytes(new TresList(cells.get(8)).get("fs/disk"))));
        return new Sample(
                cells.get(0).substring(cells.get(0).indexOf('.') + 1),
                Objects.requireNonNullElse(Values.count(cells.get(1)), 1),
                HostList.expand(cells.get(2)),
                spread(cells, "cpu", Sstat::seconds),
                spread(cells, "mem", Sstat::bytes),
                disk,
                Values.count(total.get("gres/gpuutil")));
    }

    private static Spread spread(List<String> cells, String key, ToDoubleFunction<String> reader) {
        List<String> values = cells.subList(3, 8).stream()
                .map(list -> new TresList(list).get(key))
                .toList();
        return new Spread(
                reader.applyAsDouble(values.get(0)),
                reader.applyAsDouble(values.get(1)),
                values.get(2),
                reader.applyAsDouble(values.get(3)),
                values.get(4));
    }

    private static double seconds(String text) {
        return Objects.requireNonNullElse(Values.duration(text), Duration.ZERO).toMillis() / 1000.0;
    }

    private static double bytes(String text) {
        return (double)
                Objects.requireNonNullElse(Values.size(text), Memory.ZERO).bytes();
    }
}
