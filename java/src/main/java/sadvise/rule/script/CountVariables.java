package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sadvise.cluster.Demand;
import sadvise.job.Request;
import sadvise.script.Edit;

/** The variables in which Slurm tells a job its counts, to stand in for numbers written into a script. */
public final class CountVariables {
    static final String CPUS_PER_TASK = "$SLURM_CPUS_PER_TASK";
    static final String CPUS_ON_NODE = "$SLURM_CPUS_ON_NODE";
    static final String TASKS = "$SLURM_NTASKS";

    private CountVariables() {}

    /** The edits that make the written thread and rank counts follow a changed request. */
    public static List<Edit> follow(ScriptContext before, Request after) {
        if (!before.canJudgeBody()) {
            return List.of();
        }
        Demand was = before.demand();
        Demand is = Demand.of(after, before.situation().cluster());
        int perTask = Objects.requireNonNullElse(before.request().cpusPerTask(), 1);
        List<Edit> edits = new ArrayList<>();
        for (Count count : before.body().threads()) {
            boolean ofTask = after.cpusPerTask() != null && (is.tasks() == 1 || count.number() <= perTask);
            int old = ofTask && is.tasks() > 1 ? perTask : was.cpusPerNode();
            int now = ofTask ? Objects.requireNonNullElse(after.cpusPerTask(), 1) : is.cpusPerNode();
            if (now != old
                    && count.number() > 1
                    && count.number() != now
                    && (count.number() == old || count.number() > now)) {
                count.replacedBy(ofTask ? CPUS_PER_TASK : CPUS_ON_NODE).ifPresent(edits::add);
            }
        }
        for (Count count : before.body().ranks()) {
            if (is.tasks() != was.tasks() && count.number() == was.tasks() && count.number() > 1 && setsTasks(after)) {
                count.replacedBy(TASKS).ifPresent(edits::add);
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

    static List<Edit> replace(List<Count> counts, String variable) {
        return counts.stream()
                .flatMap(count -> count.replacedBy(variable).stream())
                .toList();
    }
}
