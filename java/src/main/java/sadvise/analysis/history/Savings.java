package sadvise.analysis.history;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.CpuUse;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;

/**
 * What a change of request frees on some runs, and the runs that died for lack of memory or time.
 *
 * @param timeCpuHours time limits, weighed by CPUs
 * @param lostCpuHours what the killed runs held
 */
public record Savings(double memoryGibHours, double cpuHours, double timeCpuHours, long kills, double lostCpuHours) {
    public static final Savings NONE = new Savings(0, 0, 0, 0, 0);

    /** Unused time is handed back when a job ends, so it counts for less than what the job held. */
    private static final double TIME_WEIGHT = 0.3;

    private record Cut(String family, Measure measure, double amount) {}

    /** What advice on the latest request would have freed on a run that asked as much, or the kill that it answers. */
    static Savings expected(Run run, Run latest, ResourceAmounts advised) {
        int cpus = run.allocation().cpus();
        double slowdown = advised.cpus() == null ? 1 : CpuUse.slowdown(Measure.CPUS.used(run), cpus, advised.cpus());
        Savings sum = NONE;
        for (Measure measure : Measure.values()) {
            double asked = measure.asked(run);
            double given = measure.of(advised);
            if (given == 0 || asked != measure.asked(latest)) {
                continue;
            }
            if (measure.killed(run)) {
                sum = given > asked ? sum.plus(killed(run)) : sum;
            } else if (measure.of(UsageTotals.of(run)).isKnown() && measure.used(run) <= given) {
                sum = sum.plus(freed(run, measure, asked - given * (measure == Measure.TIME ? 1 : slowdown)));
            }
        }
        return sum;
    }

    /** What the runs that took a cut on record freed, and what those that died of it lost. */
    static Savings realized(List<Run> runs, List<SubmissionRecord> records, UserHistory history) {
        Map<Cut, TreeMap<Instant, Double>> originals = new HashMap<>();
        for (SubmissionRecord record : records) {
            String family = AdviceUptake.familyOf(record, history);
            for (Measure measure : Measure.values()) {
                double asked = measure.of(record.asked());
                DoubleStream.of(measure.of(record.advised()), measure.of(record.applied()))
                        .filter(amount -> amount > 0 && amount < asked)
                        .forEach(amount -> originals
                                .computeIfAbsent(new Cut(family, measure, amount), cut -> new TreeMap<>())
                                .put(record.at().truncatedTo(ChronoUnit.SECONDS), asked));
            }
        }
        Set<String> died = history.badCuts().stream().map(BadCut::jobId).collect(Collectors.toSet());
        Savings sum = NONE;
        for (Run run : runs) {
            if (died.contains(run.id()) && UsageTotals.of(run).kills() > 0) {
                sum = sum.plus(killed(run));
            } else if (!originals.isEmpty() && run.submit() != null && Measure.TIME.used(run) > 0) {
                for (Measure measure : Measure.values()) {
                    Map.Entry<Instant, Double> original = originals
                            .getOrDefault(new Cut(history.familyOf(run), measure, measure.asked(run)), new TreeMap<>())
                            .floorEntry(run.submit());
                    sum = original == null
                            ? sum
                            : sum.plus(freed(run, measure, original.getValue() - measure.asked(run)));
                }
            }
        }
        return sum;
    }

    public Savings plus(Savings other) {
        return new Savings(
                memoryGibHours + other.memoryGibHours,
                cpuHours + other.cpuHours,
                timeCpuHours + other.timeCpuHours,
                kills + other.kills,
                lostCpuHours + other.lostCpuHours);
    }

    /** For ranking changes: each figure as a share of a whole's, added up. */
    public double weightIn(UsageTotals whole) {
        return share(memoryGibHours, whole.memory().asked())
                + share(cpuHours + lostCpuHours, whole.cpuHours())
                + TIME_WEIGHT * share(timeCpuHours, whole.time().asked())
                + share((double) kills, (double) whole.runs());
    }

    private static double share(double part, double whole) {
        return whole == 0 ? 0 : part / whole;
    }

    private static Savings killed(Run run) {
        return new Savings(0, 0, 0, 1, UsageTotals.of(run).cpuHours());
    }

    private static Savings freed(Run run, Measure measure, double amount) {
        double perHour = Math.max(0, amount) / 3600;
        double seconds = UsageTotals.seconds(run);
        return switch (measure) {
            case MEMORY ->
                new Savings(perHour * seconds * Math.max(1, run.allocation().nodes()) / 1024, 0, 0, 0, 0);
            case CPUS -> new Savings(0, perHour * seconds, 0, 0, 0);
            case TIME ->
                new Savings(0, 0, perHour * Math.max(1, run.allocation().cpus()), 0, 0);
        };
    }
}
