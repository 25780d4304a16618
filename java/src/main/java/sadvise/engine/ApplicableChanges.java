package sadvise.engine;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/** Picks the suggestions that may be set on a job. */
public final class ApplicableChanges {
    private ApplicableChanges() {}

    /**
     * The findings whose suggestions are set without asking. They rest on history, or are the small step down to a
     * memory tier: a ceiling such as a partition's says nothing of what the job needs.
     */
    public static List<Finding> unasked(Advice advice, Preferences preferences) {
        return settable(advice.findings(), advice.jobOnCluster().request(), preferences.get(Setting.APPLY_RESOURCES))
                .stream()
                .filter(finding -> finding.severity() != Severity.NOTE
                        && (finding.basis() != null || finding.rule().equals("mem-tier")))
                .toList();
    }

    /** The findings, of those that the user sees, whose suggestions are offered. */
    public static List<Finding> offered(Advice advice, Preferences preferences) {
        boolean narrowed = preferences.choices().stream()
                .anyMatch(choice -> choice.setting().equals(Setting.APPLY_RESOURCES));
        List<Finding> seen =
                advice.findings().stream().limit(Advice.MOST_AT_SUBMISSION).toList();
        return settable(
                seen,
                advice.jobOnCluster().request(),
                narrowed ? preferences.get(Setting.APPLY_RESOURCES) : List.of(Setting.Resource.values()));
    }

    /** The options that make the user's changes. A flexible cut leaves the limit, and lets the scheduler shorten it. */
    static List<SlurmOption> options(List<Change> changes, EffectiveRequest effective, Preferences preferences) {
        boolean flexible = preferences.get(Setting.APPLY_TIME) == Setting.TimeChange.FLEXIBLE;
        return changes.stream()
                .map(change -> flexible && cutsTime(change, effective)
                        ? new SlurmOption("time-min", change.option().value())
                        : change.option())
                .toList();
    }

    public static boolean cutsTime(Change change, EffectiveRequest effective) {
        Duration time = effective.time();
        return change instanceof Change.OfTime of && (time == null || of.limit().compareTo(time) < 0);
    }

    /** The user's options with a site's caps, which replace any for the same resource. */
    static List<SlurmOption> withCaps(List<SlurmOption> own, List<Change> caps, Request request) {
        Map<String, SlurmOption> options = new LinkedHashMap<>();
        Stream.concat(own.stream(), caps.stream().map(Change::option))
                .forEach(option -> options.put(option.name().startsWith("mem") ? "mem" : option.name(), option));
        for (Change cap : caps) {
            if (cap instanceof Change.OfTime of && (options.containsKey("time-min") || isUnderTimeMin(cap, request))) {
                // Slurm refuses a least time above the limit.
                Duration least = Optional.ofNullable(options.get("time-min"))
                        .flatMap(option -> Durations.parse(option.value()))
                        .filter(each -> each.compareTo(of.limit()) < 0)
                        .orElse(of.limit());
                options.put("time-min", new SlurmOption("time-min", Durations.format(least)));
            }
        }
        return List.copyOf(options.values());
    }

    /** A finding's suggestions hold only together, so all are set or none. */
    private static List<Finding> settable(List<Finding> findings, Request request, List<Setting.Resource> allowed) {
        return findings.stream()
                .filter(finding -> !finding.suggest().isEmpty()
                        && finding.line() == null
                        && finding.suggest().stream()
                                .allMatch(change -> change.isSettable()
                                        && !(change instanceof Change.Other)
                                        && allowed.contains(resource(change))
                                        && !isUnderTimeMin(change, request)
                                        && !(change instanceof Change.OfCount && isTiedToOtherCounts(request))))
                .toList();
    }

    /** Beside these, Slurm ignores or refuses a new count of CPUs. sbatch derives a mincpus that equals the count. */
    private static boolean isTiedToOtherCounts(Request request) {
        return request.cpusPerGpu() != null
                || (request.minCpus() != null && !request.minCpus().equals(request.cpusPerTask()));
    }

    private static boolean isUnderTimeMin(Change change, Request request) {
        Duration least = request.timeMin() == null ? null : request.timeMin().length();
        return change instanceof Change.OfTime of && least != null && of.limit().compareTo(least) < 0;
    }

    private static Setting.Resource resource(Change change) {
        return change instanceof Change.OfMemory
                ? Setting.Resource.MEMORY
                : change instanceof Change.OfTime ? Setting.Resource.TIME : Setting.Resource.CPUS;
    }
}
