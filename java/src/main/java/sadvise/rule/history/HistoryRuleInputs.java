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
    private final JobOnCluster jobOnCluster;
    private final SimilarRuns similar;
    private final List<Run> recent;
    private final @Nullable CpuUse cpuUse;
    private final @Nullable RaiseReason memoryRaise;
    private final @Nullable Estimate memoryCut;
    private final boolean memoryIsReserved;
    private final double memoryToHave;
    private final @Nullable RaiseReason timeRaise;
    private final @Nullable CpuPlan cpuPlan;

    private HistoryRuleInputs(JobOnCluster jobOnCluster, SimilarRuns similar) {
        this.jobOnCluster = jobOnCluster;
        this.similar = similar;
        RuleSettings ruleSettings = jobOnCluster.ruleSettings();
        EffectiveRequest effective = jobOnCluster.effective();
        recent = similar.recent();
        cpuUse = similar.isNamed() ? CpuUse.of(recent, effective.cpus(), ruleSettings.caution()) : null;
        memoryRaise = MemoryRaises.find(jobOnCluster, similar, recent);
        memoryIsReserved =
                !effective.wholeNodes() && jobOnCluster.cluster().scheduling().reservesMemory();
        memoryCut = memoryIsReserved && memoryRaise == null
                ? similar.cut(
                        Resource.MEMORY,
                        ruleSettings.caution(),
                        ruleSettings.thresholds().memOver())
                : null;
        timeRaise = TimeRaises.find(jobOnCluster, similar, recent);
        memoryToHave = memoryRaise != null
                ? memoryRaise.amount()
                : memoryCut != null ? memoryCut.amount() : Resource.MEMORY.asked(effective);
        // Fewer CPUs are no advice for a job that is short of time.
        cpuPlan = timeRaise == null && similar.isNamed()
                ? CpuPlan.of(jobOnCluster, recent, cpuUse, memoryToHave, memoryRaise != null)
                : null;
    }

    public static HistoryRuleInputs of(JobOnCluster jobOnCluster, UserHistory history) {
        return new HistoryRuleInputs(
                jobOnCluster, history.similarTo(jobOnCluster.submission(), jobOnCluster.effective()));
    }

    JobOnCluster jobOnCluster() {
        return jobOnCluster;
    }

    EffectiveRequest effective() {
        return jobOnCluster.effective();
    }

    RuleSettings ruleSettings() {
        return jobOnCluster.ruleSettings();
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
