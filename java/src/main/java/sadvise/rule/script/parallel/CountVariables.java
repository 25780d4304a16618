package sadvise.rule.script.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Request;
import sadvise.rule.script.ParallelCount;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptWorkload;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;

/** The variables in which Slurm tells a job its counts, to stand in for numbers written into a script. */
public final class CountVariables {
    static final String CPUS_PER_TASK = "$SLURM_CPUS_PER_TASK";
    static final String CPUS_ON_NODE = "$SLURM_CPUS_ON_NODE";
    static final String TASKS = "$SLURM_NTASKS";

    private static final Pattern ASSIGNMENT = Pattern.compile("(?<![\\w-])(\\w+)=\"?\\z");
    private static final Pattern NAMES_A_COUNT = Pattern.compile("(?i)thr|cpu|core|proc|rank|task|jobs|^n[pt]$");
    private static final int LONGEST_NAME = 64;

    private CountVariables() {}

    /** The edits that make the written thread and rank counts follow a changed request. */
    public static List<TextEdit> editsFor(ScriptRuleInputs before, Request after) {
        if (!before.canAnalyzeBody()) {
            return List.of();
        }
        EffectiveRequest was = before.effective();
        EffectiveRequest is = EffectiveRequest.of(after, before.jobOnCluster().cluster());
        int perTask = before.request().taskCpus();
        // Each of a launcher's processes would take all of the task's CPUs.
        boolean mayGrow = before.gpuWorkload().launcherName().isEmpty();
        List<TextEdit> edits = new ArrayList<>();
        for (ParallelCount count : before.body().threads()) {
            boolean ofTask = after.cpusPerTask() != null && (is.tasks() == 1 || count.number() <= perTask);
            int old = ofTask && is.tasks() > 1 ? perTask : was.cpusPerNode();
            int now = ofTask ? after.taskCpus() : is.cpusPerNode();
            if (now != old
                    && count.number() > 1
                    && count.number() != now
                    && ((mayGrow && count.number() == old) || count.number() > now)) {
                replace(before.body(), count, ofTask ? CPUS_PER_TASK : CPUS_ON_NODE)
                        .ifPresent(edits::add);
            }
        }
        for (ParallelCount count : before.body().ranks()) {
            if (is.tasks() != was.tasks() && count.number() == was.tasks() && count.number() > 1 && setsTasks(after)) {
                replace(before.body(), count, TASKS).ifPresent(edits::add);
            }
        }
        return edits;
    }

    /** Slurm sets {@code SLURM_CPUS_PER_TASK} only when the option is given. */
    static String forThreads(Request request, EffectiveRequest effective, boolean perRank) {
        return request.cpusPerTask() != null && (perRank || effective.tasks() == 1) ? CPUS_PER_TASK : CPUS_ON_NODE;
    }

    /** Whether Slurm sets {@code SLURM_NTASKS}. */
    static boolean setsTasks(Request request) {
        return request.ntasks() != null || request.ntasksPerNode() != null;
    }

    static List<TextEdit> replace(ScriptWorkload body, List<ParallelCount> counts, String variable) {
        return counts.stream()
                .flatMap(count -> replace(body, count, variable).stream())
                .toList();
    }

    /** Puts a variable where the number is written; empty if it is computed, in single quotes, or has other uses. */
    private static Optional<TextEdit> replace(ScriptWorkload body, ParallelCount count, String variable) {
        return Optional.ofNullable(count.value().spanForVariable())
                .filter(place -> !hasOtherUses(body, place))
                .map(place -> new TextEdit(place, variable));
    }

    /** {@code N=16} may also be the number of samples. A name such as {@code THREADS} says that it is not. */
    private static boolean hasOtherUses(ScriptWorkload body, Span place) {
        Matcher assignment =
                ASSIGNMENT.matcher(body.text()).region(Math.max(0, place.start() - LONGEST_NAME), place.start());
        if (!assignment.find() || NAMES_A_COUNT.matcher(assignment.group(1)).find()) {
            return false;
        }
        long uses = Pattern.compile("\\$[{(]{0,2}" + assignment.group(1) + "\\b")
                .matcher(body.text())
                .results()
                .count();
        return uses
                > Stream.concat(body.threads().stream(), body.ranks().stream())
                        .filter(count -> place.equals(count.value().spanForVariable()))
                        .count();
    }
}
