package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.cluster.Demand;
import sadvise.job.Request;
import sadvise.script.Edit;
import sadvise.script.Span;

/** The variables in which Slurm tells a job its counts, to stand in for numbers written into a script. */
final class CountVariables {
    static final String CPUS_PER_TASK = "$SLURM_CPUS_PER_TASK";
    static final String CPUS_ON_NODE = "$SLURM_CPUS_ON_NODE";
    static final String TASKS = "$SLURM_NTASKS";

    private static final Pattern ASSIGNMENT = Pattern.compile("(?<![\\w-])(\\w+)=\"?\\z");
    private static final Pattern NAMES_A_COUNT = Pattern.compile("(?i)thr|cpu|core|proc|rank|task|jobs|^n[pt]$");
    private static final int LONGEST_NAME = 64;

    private CountVariables() {}

    /** The edits that make the written thread and rank counts follow a changed request. */
    static List<Edit> follow(ScriptContext before, Request after) {
        if (!before.canJudgeBody()) {
            return List.of();
        }
        Demand was = before.demand();
        Demand is = Demand.of(after, before.situation().cluster());
        int perTask = before.request().taskCpus();
        List<Edit> edits = new ArrayList<>();
        for (Count count : before.body().threads()) {
            boolean ofTask = after.cpusPerTask() != null && (is.tasks() == 1 || count.number() <= perTask);
            int old = ofTask && is.tasks() > 1 ? perTask : was.cpusPerNode();
            int now = ofTask ? after.taskCpus() : is.cpusPerNode();
            if (now != old
                    && count.number() > 1
                    && count.number() != now
                    && (count.number() == old || count.number() > now)) {
                replace(before.body(), count, ofTask ? CPUS_PER_TASK : CPUS_ON_NODE)
                        .ifPresent(edits::add);
            }
        }
        for (Count count : before.body().ranks()) {
            if (is.tasks() != was.tasks() && count.number() == was.tasks() && count.number() > 1 && setsTasks(after)) {
                replace(before.body(), count, TASKS).ifPresent(edits::add);
            }
        }
        return edits;
    }

    /** Slurm sets {@code SLURM_CPUS_PER_TASK} only when the option is given. */
    static String forThreads(Request request, Demand demand, boolean perRank) {
        return request.cpusPerTask() != null && (perRank || demand.tasks() == 1) ? CPUS_PER_TASK : CPUS_ON_NODE;
    }

    /** Whether Slurm sets {@code SLURM_NTASKS}. */
    static boolean setsTasks(Request request) {
        return request.ntasks() != null || request.ntasksPerNode() != null;
    }

    static List<Edit> replace(Body body, List<Count> counts, String variable) {
        return counts.stream()
                .flatMap(count -> replace(body, count, variable).stream())
                .toList();
    }

    /** Puts a variable where the number is written; empty if it is computed, in single quotes, or has other uses. */
    private static Optional<Edit> replace(Body body, Count count, String variable) {
        return Optional.ofNullable(count.value().placeForVariable())
                .filter(place -> !hasOtherUses(body, place))
                .map(place -> new Edit(place, variable));
    }

    /** {@code N=16} may also be the number of samples. A name such as {@code THREADS} says that it is not. */
    private static boolean hasOtherUses(Body body, Span place) {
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
                        .filter(count -> place.equals(count.value().placeForVariable()))
                        .count();
    }
}
