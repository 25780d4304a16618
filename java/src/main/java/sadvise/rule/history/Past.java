package sadvise.rule.history;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Demand;
import sadvise.estimate.CpuUse;
import sadvise.estimate.Estimate;
import sadvise.estimate.Experience;
import sadvise.estimate.Resource;
import sadvise.estimate.Similar;
import sadvise.history.Run;
import sadvise.rule.Situation;
import sadvise.rule.Tuning;

/** A situation with its similar runs. What several rules must agree on is worked out here, once. */
public final class Past {
    private final Situation situation;
    private final Similar similar;
    private final List<Run> recent;
    private final @Nullable CpuUse cpuUse;
    private final @Nullable Raise memoryRaise;
    private final @Nullable Estimate memoryCut;
    private final boolean memoryIsReserved;
    private final double memoryToHave;
    private final @Nullable Raise timeRaise;
    private final @Nullable CpuPlan cpuPlan;

    private Past(Situation situation, Similar similar) {
        this.situation = situation;
        this.similar = similar;
        Tuning tuning = situation.tuning();
        Demand demand = situation.demand();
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

    public static Past of(Situation situation, Experience experience) {
        return new Past(situation, experience.similarTo(situation.submission(), situation.demand()));
    }

    Situation situation() {
        return situation;
    }

    Demand demand() {
        return situation.demand();
    }

    Tuning tuning() {
        return situation.tuning();
    }

    Similar similar() {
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
    Raise memoryRaise() {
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
    Raise timeRaise() {
        return timeRaise;
    }

    @Nullable
    CpuPlan cpuPlan() {
        return cpuPlan;
    }
}
