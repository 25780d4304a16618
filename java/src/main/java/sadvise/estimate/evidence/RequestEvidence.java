package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/**
 * The evidence for one request for one resource.
 *
 * @param closest the closest runs that measured a need
 * @param similarity how close they are
 * @param familyLargest the most that any run of the family has needed
 * @param familyRunning how long the family's oldest unfinished run has run
 * @param scaled the need at this request's input, when need has followed input
 */
public record RequestEvidence(
        ResourceHistory history,
        RequestedSize request,
        UsageEvidence closest,
        Similarity similarity,
        double familyLargest,
        double familyRunning,
        InputTrend.@Nullable Scaled scaled) {

    /** How similar the compared runs are, closest first. */
    public enum Similarity {
        SAME_SHAPE("the same name, CPUs and request"),
        SAME_REQUEST("the same request"),
        FAMILY("another request");

        public final String description;

        Similarity(String description) {
            this.description = description;
        }
    }

    /** Null when no run of the family has measured a need. */
    public static @Nullable RequestEvidence of(ResourceHistory history, RequestedSize request) {
        UsageEvidence all = history.all().evidenceFor(request);
        UsageEvidence shape = history.sameShape(request).evidenceFor(request);
        UsageEvidence sameRequest =
                shape != null ? shape : history.sameRequest(request).evidenceFor(request);
        UsageEvidence closest = sameRequest != null ? sameRequest : all;
        if (closest == null) {
            return null;
        }
        Similarity similarity = shape != null
                ? Similarity.SAME_SHAPE
                : sameRequest != null ? Similarity.SAME_REQUEST : Similarity.FAMILY;
        UsageEvidence whole = all == null ? closest : all;
        InputTrend.Scaled scaled = history.scaledTo(request);
        if (scaled != null) {

            UsageEvidence moved = new UsageEvidence(
                    scaled.runs(),
                    Math.min(whole.weight(), scaled.runs()),
                    whole.batches(),
                    scaled.largest(),
                    false,
                    scaled.largest(),
                    scaled.typical(),
                    0,
                    whole.lastEnd(),
                    whole.edited());
            return new RequestEvidence(history, request, moved, similarity, scaled.largest(), 0, scaled);
        }
        return new RequestEvidence(history, request, closest, similarity, whole.largestEver(), whole.running(), null);
    }

    /** The latest of the compared runs, newest first. */
    public List<TrackedRun> latestRuns(int most) {
        RunGroup group = scaled != null || similarity == Similarity.FAMILY
                ? history.all()
                : similarity == Similarity.SAME_SHAPE ? history.sameShape(request) : history.sameRequest(request);
        List<TrackedRun> runs = new ArrayList<>(most);
        for (int b = group.batches().size() - 1; b >= 0 && runs.size() < most; b--) {
            List<TrackedRun> members = group.batches().get(b).members;
            for (int i = members.size() - 1; i >= 0 && runs.size() < most; i--) {
                runs.add(members.get(i));
            }
        }
        return runs;
    }

    /** How many batches the compared runs were submitted in. */
    public int recentBatches() {
        return Math.min(closest.batches(), RunGroup.recentFor(request));
    }

    public Resource resource() {
        return history.resource();
    }

    public double asked() {
        return request.amount(resource());
    }
}
