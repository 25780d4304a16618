package sadvise.render.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.Measure;
import sadvise.analysis.history.ResourceSummary;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.rule.Finding;

/** Explains a family's suggestion where the figures beside it do not: a raise, a blank, or a run that needed more. */
public final class SuggestionReasons {
    private static final Set<String> PLAIN_CUTS = Set.of("mem-over", "time-over", "cpu-idle");
    private static final int FEW_RUNS = 5;
    private static final double WELL_USED = 0.5;

    private SuggestionReasons() {}

    /** Sentences that belong beside the suggestion. */
    public static List<String> reasons(FamilySummary family) {
        if (family.findings().isEmpty()) {
            return List.of(whyNone(family));
        }
        List<String> reasons = new ArrayList<>();
        family.findings().stream()
                .filter(finding -> !isPlainCut(finding))
                .forEach(finding -> reasons.add(sentence(finding)));
        for (Measure measure : Measure.values()) {
            Optional.ofNullable(note(family, measure)).ifPresent(reasons::add);
        }
        return reasons;
    }

    /** Why a suggestion stands though runs needed more, or why it is raised with no finding of its own; else null. */
    public static @Nullable String note(FamilySummary family, Measure measure) {
        if (measure == Measure.TIME
                && family.size().cpus() != null
                && measure.of(family.size()) > measure.asked(family.last())) {
            return "The time limit is raised because the job can take longer on fewer CPUs.";
        }
        ResourceSummary summary = family.of(measure);
        Double suggested = summary.suggested();
        if (suggested == null || summary.max() == null || summary.max() <= suggested) {
            return null;
        }
        List<Run> runs = summary.runs();
        List<Run> over =
                runs.stream().filter(run -> measure.used(run) > suggested).toList();
        Run last = over.get(over.size() - 1);
        int since = runs.size() - 1 - runs.lastIndexOf(last);
        boolean otherRequest = over.stream()
                .noneMatch(run -> run.allocation().equals(family.last().allocation()));
        return NumberText.count(over.size(), "run") + (otherRequest ? " with another request" : "")
                + " needed more than the suggested " + format(measure, suggested)
                + (over.size() == 1 ? " (job " : " (the last was job ") + last.id()
                + "). Advice goes by the most similar recent runs"
                + (since == 0 ? "." : ", and the " + (since == 1 ? "one" : NumberText.count(since)) + " since fitted.");
    }

    /** What the options take for granted of a script that could not be read; null if nothing. */
    public static @Nullable String assumption(FamilySummary family) {
        List<String> cases = new ArrayList<>();
        Request advised = family.advised();
        EffectiveRequest after = EffectiveRequest.of(advised, Cluster.UNKNOWN);
        Memory total = after.totalMemory();
        boolean fewerCpus = family.size().cpus() != null;
        if (!family.request().memoryKindKnown()
                && total != null
                && (fewerCpus || family.size().memoryPerNode() != null)) {
            Memory each = Rounding.up(Resource.memory(total.mib() / (double) after.cpus()));
            cases.add("if it has --mem-per-cpu, set that to " + each.option());
        }
        if (!family.request().taskLayoutKnown() && fewerCpus && advised.cpusPerTask() != null) {
            cases.add("if it has several tasks, give them " + NumberText.count(after.cpus(), "CPU") + " in all");
        }
        return cases.isEmpty() ? null : "Accounting does not show the script: " + String.join("; ", cases) + ".";
    }

    /** A cut, which the use and request in the same row explain. */
    private static boolean isPlainCut(Finding finding) {
        return !finding.suggest().isEmpty() && PLAIN_CUTS.contains(finding.rule());
    }

    private static String whyNone(FamilySummary family) {
        if (!family.comparable()) {
            return family.last().name().endsWith("+")
                    ? "No advice: sacct cut this name short, so it may be several jobs. Save the history with sacct -P."
                    : "No advice: interactive sessions and unknown commands cannot be compared.";
        }
        Run latest = family.last();
        boolean measured = false;
        for (Measure measure : List.of(Measure.MEMORY, Measure.TIME, Measure.CPUS)) {
            ResourceSummary summary = family.of(measure);
            if (summary.asked() == null || summary.max() == null) {
                continue;
            }
            measured = true;
            if (summary.max() < WELL_USED * summary.asked() && (measure != Measure.CPUS || summary.asked() > 2)) {
                long same = summary.runs().stream()
                        .filter(run -> run.allocation().equals(latest.allocation()))
                        .count();
                return same < FEW_RUNS
                        ? "No cut yet: "
                                + (same == 0
                                        ? "no run has"
                                        : "only " + NumberText.count(same, "run") + (same == 1 ? " has" : " have"))
                                + " been measured with this request."
                        : "No cut is both safe enough and worth making.";
            }
        }
        return measured
                ? "No cut: runs have needed much of what it asks for."
                : "No advice: no ended run shows both a request and its use.";
    }

    private static String format(Measure measure, double amount) {
        return switch (measure) {
            case MEMORY -> NumberText.memory(amount);
            case TIME -> NumberText.time(amount);
            case CPUS -> NumberText.count(Math.round(amount), "CPU");
        };
    }

    private static String sentence(Finding finding) {
        String topic = switch (finding.topic()) {
            case CPUS -> "CPUs";
            case GPUS -> "GPUs";
            default ->
                finding.topic().name().charAt(0) + finding.topic().label().substring(1);
        };
        return topic + ": " + finding.message() + ".";
    }
}
