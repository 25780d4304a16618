package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.TrackedRun;

/** What the runs of one family show, for every resource. */
public final class FamilyHistory {
    private static final int RECENT = 40;

    private final AdvisedCuts cuts = new AdvisedCuts();
    private final Map<Resource, ResourceHistory> resources = new EnumMap<>(Resource.class);
    private final List<TrackedRun> recent = new ArrayList<>();
    private int inFlight;

    public ResourceHistory of(Resource resource) {
        return resources.computeIfAbsent(resource, ResourceHistory::new);
    }

    public AdvisedCuts cuts() {
        return cuts;
    }

    /** The latest runs to end, oldest first. */
    public List<TrackedRun> recent() {
        return Collections.unmodifiableList(recent);
    }

    /** How many jobs and array tasks are pending or running. */
    public int inFlight() {
        return inFlight;
    }

    /** Counts a run as being at a stage. */
    public void add(TrackedRun tracked, TrackedRun.Stage stage) {
        for (Resource resource : Resource.ALL) {
            of(resource).add(tracked, stage);
        }
        if (stage != TrackedRun.Stage.ENDED) {
            inFlight += tracked.request().tasks();
        } else if (tracked.hasRun()) {
            int at = recent.size();
            while (at > 0 && recent.get(at - 1).ended() > tracked.ended()) {
                at--;
            }
            recent.add(at, tracked);
            if (recent.size() > RECENT) {
                recent.remove(0);
            }
        }
    }

    /** Undoes {@link #add}, before the run or its stage changes. */
    public void remove(TrackedRun tracked, TrackedRun.Stage stage) {
        for (Resource resource : Resource.ALL) {
            of(resource).remove(tracked, stage);
        }
        if (stage == TrackedRun.Stage.ENDED) {
            recent.remove(tracked);
        } else {
            inFlight -= tracked.request().tasks();
        }
    }
}
