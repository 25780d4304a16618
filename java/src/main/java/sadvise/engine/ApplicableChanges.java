package sadvise.engine;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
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
        return settable(advice.findings(), advice.jobOnCluster(), preferences, preferences.get(Setting.APPLY_RESOURCES))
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
                advice.jobOnCluster(),
                preferences,
                narrowed ? preferences.get(Setting.APPLY_RESOURCES) : List.of(Setting.Resource.values()));
    }

    public static boolean cutsTime(Change change, EffectiveRequest effective) {
        Duration time = effective.time();
        return change instanceof Change.OfTime of && (time == null || of.limit().compareTo(time) < 0);
    }

    /** The options for the user's changes and a site's caps, which replace any for the same resource. */
    static List<SlurmOption> options(List<Change> own, List<Change> caps, Request request) {
        Map<String, SlurmOption> options = new LinkedHashMap<>();
        Stream.concat(own.stream(), caps.stream())
                .map(Change::option)
                .forEach(option -> options.put(option.name().startsWith("mem") ? "mem" : option.name(), option));
        for (Change cap : caps) {
            if (isUnderTimeMin(cap, request)) {
                // Slurm refuses a least time above the limit.
                options.put("time-min", new SlurmOption("time-min", cap.option().value()));
            }
        }
        return List.copyOf(options.values());
    }

    /** A finding's suggestions hold only together, so all are set or none. */
    private static List<Finding> settable(
            List<Finding> findings, JobOnCluster job, Preferences preferences, List<Setting.Resource> allowed) {
        Request request = job.request();
        boolean keepsTime = preferences.get(Setting.APPLY_TIME) == Setting.TimeChange.FLEXIBLE;
        return findings.stream()
                .filter(finding -> !finding.suggest().isEmpty()
                        && finding.line() == null
                        && finding.suggest().stream()
                                .allMatch(change -> change.isSettable()
                                        && !(change instanceof Change.Other)
                                        && allowed.contains(resource(change))
                                        && !isUnderTimeMin(change, request)
                                        && !(keepsTime && cutsTime(change, job.effective()))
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
