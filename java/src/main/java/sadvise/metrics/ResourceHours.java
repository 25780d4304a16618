package sadvise.metrics;

import java.util.Objects;
import sadvise.analysis.history.UsageTotals;
import sadvise.history.Run;
import sadvise.history.Usage;

/** What some ended runs held and used. A run counts for a resource only if its use of that was measured. */
public record ResourceHours(long runs, Amount cpu, Amount memoryGib, Amount gpu) {
    public static final ResourceHours NONE = new ResourceHours(0, Amount.NONE, Amount.NONE, Amount.NONE);

    /** Hours of one resource. */
    public record Amount(double held, double unused) {
        static final Amount NONE = new Amount(0, 0);

        private static Amount of(UsageTotals.Hours hours) {
            return new Amount(hours.asked(), Objects.requireNonNullElse(hours.unused(), 0.0));
        }

        private Amount plus(Amount other) {
            return new Amount(held + other.held, unused + other.unused);
        }
    }

    /** Memory and GPUs count as used at their peak for the whole run, so what is unused is a least value. */
    public static ResourceHours of(Run run) {
        UsageTotals totals = UsageTotals.of(run);
        Integer percent = run.usage().gpuUtilisation();
        int gpus = run.allocation().gpus();
        boolean sampled = run.elapsed() != null && run.elapsed().toSeconds() >= Usage.SHORTEST_GPU_SECONDS;
        return new ResourceHours(
                1,
                Amount.of(totals.cpu()),
                Amount.of(totals.memory()),
                percent == null || gpus == 0 || !sampled
                        ? Amount.NONE
                        : new Amount(totals.gpuHours(), totals.gpuHours() * Math.max(0, 1 - percent / (100.0 * gpus))));
    }

    public ResourceHours plus(ResourceHours other) {
        return new ResourceHours(
                runs + other.runs, cpu.plus(other.cpu), memoryGib.plus(other.memoryGib), gpu.plus(other.gpu));
    }
}
