package sadvise.estimate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.choice.Estimate;
import sadvise.estimate.choice.Estimator;
import sadvise.estimate.evidence.ArrayOutliers;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.InputTrend;
import sadvise.estimate.evidence.LimitKill;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.JobIdentity;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.Memory;

/** The runs like one submission, and what they say of it. Valid until the experience next changes. */
public final class SimilarRuns {
    private final @Nullable JobFamily family;
    private final boolean formsFamily;
    private final RequestedSize ask;

    SimilarRuns(@Nullable JobFamily family, boolean formsFamily, RequestedSize ask) {
        this.family = family;
        this.formsFamily = formsFamily;
        this.ask = ask;
    }

    /** Whether this job can be told from others, and has never been submitted. */
    public boolean isFirstRun() {
        return formsFamily
                && (family == null || (family.isEmpty() && family.recent().isEmpty()));
    }

    /** Whether the runs are known to be of this job, and not only of this user. */
    public boolean isNamed() {
        return family != null && !family.key().equals(JobIdentity.NAMELESS);
    }

    /** The family's latest ended runs, newest first, less those on inputs of quite another size. */
    public List<Run> recent() {
        if (family == null) {
            return List.of();
        }
        List<TrackedRun> entries = family.recent();
        List<Run> runs = new ArrayList<>(entries.size());
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (hasLikeInputs(entries.get(i).ask)) {
                runs.add(entries.get(i).run);
            }
        }
        return runs;
    }

    /**
     * A lower limit that is worth its risk, or null.
     *
     * @param over the share of the request under which use is an over-request
     */
    public @Nullable Estimate cut(Resource resource, Caution caution, double over) {
        return family == null || ask.amount(resource) == 0
                ? null
                : new Estimator(family, resource, ask).cut(caution, over);
    }

    /** The few tasks of the latest array that needed far more than the rest, or null. */
    public @Nullable ArrayOutliers arrayOutliers(Resource resource) {
        return family == null || !isNamed() || family.history(resource).inputs.isWellBeyond(ask)
                ? null
                : ArrayOutliers.of(family.history(resource).all, resource);
    }

    /** A death at this request or above that no later success has answered, or null. */
    public @Nullable LimitKill unresolvedKill(Resource resource) {
        return family == null || ask.amount(resource) == 0
                ? null
                : family.history(resource).kills.unanswered(ask);
    }

    /** The latest cut that killed this job, or null if none did or the job has succeeded since. */
    public @Nullable BadCut badCut(Resource resource) {
        return family == null ? null : family.cuts.unanswered(resource);
    }

    /** The need at this job's size of input, or 0 when need has not followed input. */
    public double needForInputs(Resource resource) {
        InputTrend.Scaled scaled =
                family == null ? null : family.history(resource).inputs.at(ask);
        return scaled == null ? 0 : scaled.largest();
    }

    /** The most that the closest runs needed, or 0. */
    public double largestNeed(Resource resource) {
        RequestEvidence outlook = outlook(resource);
        return outlook == null ? 0 : outlook.near().floor();
    }

    @Nullable
    Memory memoryFloor() {
        LimitKill kill = unresolvedKill(Resource.MEMORY);
        // A kill shows that its limit was not enough.
        double floor = Math.max(largestNeed(Resource.MEMORY), kill == null ? 0 : kill.limit() + 1);
        return floor == 0 ? null : Resource.memory(floor);
    }

    private @Nullable RequestEvidence outlook(Resource resource) {
        return family == null ? null : RequestEvidence.of(family.history(resource), ask);
    }

    private boolean hasLikeInputs(RequestedSize other) {
        if (!ask.knowsInputs() || !other.knowsInputs()) {
            return true;
        }
        double larger = Math.max(ask.inputs(), other.inputs());
        return larger < InputTrend.SMALLEST_MIB || larger <= 2 * Math.min(ask.inputs(), other.inputs());
    }
}
