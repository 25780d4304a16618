package sadvise.rule.history;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.choice.Estimate;
import sadvise.estimate.evidence.CpuUse;
import sadvise.history.Run;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;

/** A situation with its similar runs. What several rules must agree on is worked out here, once. */
public final class HistoryRuleInputs {
    private final JobOnCluster situation;
    private final SimilarRuns similar;
    private final List<Run> recent;
    private final @Nullable CpuUse cpuUse;
    private final @Nullable RaiseReason memoryRaise;
    private final @Nullable Estimate memoryCut;
    private final boolean memoryIsReserved;
    private final double memoryToHave;
    private final @Nullable RaiseReason timeRaise;
    private final @Nullable CpuPlan cpuPlan;

    private HistoryRuleInputs(JobOnCluster situation, SimilarRuns similar) {
        this.situation = situation;
        this.similar = similar;
        RuleSettings tuning = situation.tuning();
        EffectiveRequest demand = situation.demand();
        recent = similar.recent();
        cpuUse = similar.isNamed() ? CpuUse.of(recent, demand.cpus(), tuning.caution()) : null;
        memoryRaise = MemoryRaises.find(situation, similar, recent);
        memoryIsReserved =
                !demand.wholeNodes() && situation.cluster().scheduling().reservesMemory();
        memoryCut = memoryIsReserved && memoryRaise == null
                ? similar.cut(
                        Resource.MEMORY, tuning.caution(), tuning.thresholds().memOver())
                : null;
        timeRaise = TimeRaises.find(situation, similar, recent);
        memoryToHave = memoryRaise != null
                ? memoryRaise.amount()
                : memoryCut != null ? memoryCut.amount() : Resource.MEMORY.asked(demand);
        // Fewer CPUs are no advice for a job that is short of time.
        cpuPlan = timeRaise == null && similar.isNamed()
                ? CpuPlan.of(situation, recent, cpuUse, memoryToHave, memoryRaise != null)
                : null;
    }

    public static HistoryRuleInputs of(JobOnCluster situation, UserHistory experience) {
        return new HistoryRuleInputs(situation, experience.similarTo(situation.submission(), situation.demand()));
    }

    JobOnCluster situation() {
        return situation;
    }

    EffectiveRequest demand() {
        return situation.demand();
    }

    RuleSettings tuning() {
        return situation.tuning();
    }

    SimilarRuns similar() {
        return similar;
    }

    /** The latest ended runs, newest first. */
    List<Run> recent() {
        return recent;
    }

    @Nullable
    CpuUse cpuUse() {
        return cpuUse;
    }

    @Nullable
    RaiseReason memoryRaise() {
        return memoryRaise;
    }

    @Nullable
    Estimate memoryCut() {
        return memoryCut;
    }

    /** Whether asking for less memory frees any. */
    boolean memoryIsReserved() {
        return memoryIsReserved;
    }

    /** The MiB per node once the advice is followed. */
    double memoryToHave() {
        return memoryToHave;
    }

    @Nullable
    RaiseReason timeRaise() {
        return timeRaise;
    }

    @Nullable
    CpuPlan cpuPlan() {
        return cpuPlan;
    }
}
