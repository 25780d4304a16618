package sadvise.estimate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.choice.CandidateCut;
import sadvise.estimate.choice.Estimate;
import sadvise.estimate.choice.Estimator;
import sadvise.estimate.choice.PlannedTime;
import sadvise.estimate.evidence.ArrayOutliers;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.FamilyHistory;
import sadvise.estimate.evidence.InputTrend;
import sadvise.estimate.evidence.LimitKill;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.JobIdentity;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.RunSelection;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.Memory;

/** The runs similar to one submission, and what they say of it. Valid until the history next changes. */
public final class SimilarRuns {
    private final FamilyHistory family;
    private final @Nullable JobFamily compared;
    private final RunSelection selection;
    private final boolean formsFamily;
    private final RequestedSize request;
    private final String whyNoCut;
    private final UserHistory user;

    /** @param compared null when the user has no similar job, and the history is then empty */
    SimilarRuns(
            FamilyHistory family,
            @Nullable JobFamily compared,
            RunSelection selection,
            boolean formsFamily,
            RequestedSize request,
            String whyNoCut,
            UserHistory user) {
        this.family = family;
        this.compared = compared;
        this.selection = selection;
        this.formsFamily = formsFamily;
        this.request = request.withAllowsCuts(whyNoCut.isEmpty());
        this.whyNoCut = whyNoCut;
        this.user = user;
    }

    /** Whether this job can be told from others, and has never been submitted. */
    public boolean isFirstRun() {
        return formsFamily && (compared == null || (selection.versions().isEmpty() && unreported() == 0));
    }

    /** Whether the runs are known to be of this job, and not only of this user. */
    public boolean isNamed() {
        return compared != null && !compared.key().equals(JobIdentity.NAMELESS);
    }

    /** The family's latest ended runs, newest first, less those on inputs of quite another size. */
    public List<Run> recent() {

        List<TrackedRun> members = family.recent();
        List<Run> runs = new ArrayList<>(members.size());
        for (int i = members.size() - 1; i >= 0; i--) {
            if (hasSimilarInputs(members.get(i).request())) {
                runs.add(members.get(i).run());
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
        return cut(resource, caution, over, false);
    }

    /** A guarded cut is restored if it proves too low, so more risk is worth taking. */
    public @Nullable Estimate cut(Resource resource, Caution caution, double over, boolean guarded) {
        return request.amount(resource) == 0
                ? null
                : estimator(resource).cut(caution, over, guarded, level -> user.hasTrackRecord(resource, level));
    }

    /** Every cut that any caution would weigh, for fitting the risk model. */
    public List<CandidateCut> candidateCuts(Resource resource) {
        return request.amount(resource) == 0 ? List.of() : estimator(resource).candidates();
    }

    /** The risk of the mildest cut that would be worth making, or null if the runs allow no cut at any risk. */
    public @Nullable Double leastRisk(Resource resource) {
        return request.amount(resource) == 0 ? null : estimator(resource).leastRisk();
    }

    /** The seconds that the scheduler should plan the job with, or 0. Sessions and unknown commands have no forecast. */
    public double plannedTime() {
        return request.time() == 0 || !formsFamily
                ? 0
                : PlannedTime.of(request, family, user.stats(Resource.TIME).latestShares());
    }

    /** The few tasks of the latest array that needed far more than the rest, or null. */
    public @Nullable ArrayOutliers arrayOutliers(Resource resource) {
        return isNamed() && allowsCuts() ? family.of(resource).arrayOutliers(request) : null;
    }

    /** The tasks that a limit killed, if the latest run is of an array in which others completed; otherwise none. */
    public List<Integer> killedTasks(Resource resource) {
        List<Run> runs = recent();
        String array = runs.isEmpty() ? null : runs.get(0).arrayId();
        return array != null
                        && runs.stream()
                                .anyMatch(run -> run.state() == RunState.COMPLETED && array.equals(run.arrayId()))
                ? family.of(resource).killedTasks(array)
                : List.of();
    }

    /** A kill at this request or above that no later success has resolved, or null. */
    public @Nullable LimitKill unresolvedKill(Resource resource) {
        return request.amount(resource) == 0 ? null : family.of(resource).unresolvedKill(request);
    }

    /** The latest cut that killed this job, or null if none did or the job has succeeded since. */
    public @Nullable BadCut badCut(Resource resource) {
        return family.cuts().unresolved(resource);
    }

    /** The need at this job's size of input, or 0 when need has not followed input. */
    public double needForInputs(Resource resource) {
        InputTrend.Scaled scaled = family.of(resource).scaledTo(request);
        return scaled == null ? 0 : scaled.largest();
    }

    /** Null unless this job's input is larger than any that the runs had. */
    public InputTrend.@Nullable Outgrown outgrown(Resource resource) {
        return isSameCode() ? family.of(resource).outgrownBy(request) : null;
    }

    /** False when the runs may have done other work than this job will. */
    public boolean isSameCode() {
        return selection.sameCode();
    }

    /** Why the runs justify no cut, whatever they used, as a clause; empty if they may, or there are none. */
    public String whyNoCut() {
        return family.recent().isEmpty() ? "" : whyNoCut;
    }

    /** Whether nothing shows that this job will do other work than they did. */
    public boolean allowsCuts() {
        return request.allowsCuts();
    }

    /** Whose runs they are, to follow "runs of"; null when they are the job's own. */
    public @Nullable String description() {
        return selection.description().isEmpty() ? null : selection.description();
    }

    /** The id of the latest run that was killed at a limit; null if there is none. */
    public @Nullable String latestKill() {
        return family.recent().stream()
                .map(TrackedRun::run)
                .filter(run -> Resource.MEMORY.killed(run) || Resource.TIME.killed(run))
                .reduce((earlier, later) -> later)
                .map(Run::id)
                .orElse(null);
    }

    /** The most that the closest runs needed, or 0. */
    public double largestNeed(Resource resource) {
        RequestEvidence evidence = RequestEvidence.of(family.of(resource), request);
        return evidence == null ? 0 : evidence.closest().floor();
    }

    @Nullable
    Memory memoryFloor() {
        LimitKill kill = unresolvedKill(Resource.MEMORY);
        // A kill shows that its limit was not enough.
        double floor = Math.max(largestNeed(Resource.MEMORY), kill == null ? 0 : kill.limit() + 1);
        double unsampled = family.of(Resource.MEMORY).unsampledKill(request);
        floor = Math.max(floor, unsampled == 0 ? 0 : unsampled + 1);
        InputTrend.Outgrown outgrown = outgrown(Resource.MEMORY);
        floor = Math.max(floor, outgrown == null ? 0 : outgrown.need());
        return floor == 0 ? null : Resource.memory(floor);
    }

    private Estimator estimator(Resource resource) {
        return new Estimator(family, resource, request, user.stats(resource).latest(), unreported());
    }

    private int unreported() {
        return compared == null ? 0 : compared.unreportedAt(request.at());
    }

    private boolean hasSimilarInputs(RequestedSize other) {
        if (!request.knowsInputs() || !other.knowsInputs()) {
            return true;
        }
        double larger = Math.max(request.inputs(), other.inputs());
        return larger < InputTrend.SMALLEST_MIB || larger <= 2 * Math.min(request.inputs(), other.inputs());
    }
}
