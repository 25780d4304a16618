package sadvise.estimate.similar;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;

/** One user's runs of one job, and the submissions of it that accounting has not yet reported. */
public final class JobFamily {
    private static final double RETRY_GROWTH = 1.2;

    private final JobIdentity identity;
    private final Set<TrackedRun> members = new LinkedHashSet<>();
    private final UnreportedSubmissions unreported = new UnreportedSubmissions();
    private final Map<JobVersion, Set<TrackedRun>> byVersion = new LinkedHashMap<>();
    private final Set<JobVersion> finishedVersions = new HashSet<>();
    private int finished;

    /** The runs that sadvise saw submitted, and that are not known to have succeeded. */
    private final Set<TrackedRun> unsuccessful = new HashSet<>();

    /** For each request that a step has succeeded with, when it was last submitted, in epoch seconds. */
    private final Map<Asked, Long> latestSuccess = new HashMap<>();

    private record Asked(Resource resource, double amount) {}

    /** The latest selection, which a loop of submissions asks for again and again. */
    private @Nullable Selected selected;

    private record Selected(JobIdentity identity, String bodyDigest, RunSelection selection) {}

    JobFamily(JobIdentity identity) {
        this.identity = identity;
    }

    /** The same from one day to the next. */
    public String key() {
        return identity.key();
    }

    /** The script's or job's name, with {@code *} for what varies. */
    public String name() {
        return identity.label();
    }

    /** Every run, in the order of submission. */
    public List<Run> runs() {
        return members.stream()
                .sorted(Comparator.<TrackedRun>comparingLong(
                                tracked -> tracked.request().at())
                        .thenComparingInt(TrackedRun::serial))
                .map(TrackedRun::run)
                .toList();
    }

    public Collection<TrackedRun> members() {
        return Collections.unmodifiableSet(members);
    }

    /** In the order in which they first ran. */
    public Set<JobVersion> versions() {
        return Collections.unmodifiableSet(byVersion.keySet());
    }

    public Collection<TrackedRun> members(JobVersion version) {
        return Collections.unmodifiableSet(byVersion.getOrDefault(version, Set.of()));
    }

    /** The runs that count for a submission with this identity and code. */
    public RunSelection select(JobIdentity submitted, String bodyDigest) {
        if (selected == null || !selected.identity.equals(submitted) || !selected.bodyDigest.equals(bodyDigest)) {
            selected = new Selected(submitted, bodyDigest, RunSelection.of(this, submitted, bodyDigest));
        }
        return selected.selection;
    }

    public boolean isEmpty() {
        return members.isEmpty();
    }

    /** How many submitted jobs and array tasks, not yet matched to a run, count as in flight at an epoch second. */
    public int unreportedAt(long now) {
        return unreported.tasksAt(now);
    }

    /**
     * Whether a request may be a workflow engine's retry, which must keep what it asks for: a job that asked for less
     * has just failed, or may have without accounting showing it yet.
     */
    public boolean mayBeRetry(RequestedSize request) {
        if (identity.kind() != JobIdentity.Kind.STEP) {
            return false;
        }
        return Resource.ALL.stream().anyMatch(resource -> {
            DoubleStream submitted = unreported.requestsAt(request.at()).mapToDouble(resource::of);
            DoubleStream reported = unsuccessful.stream()
                    .filter(tracked ->
                            tracked.stage() != TrackedRun.Stage.ENDED || !succeededWithMore(tracked, resource))
                    .mapToDouble(tracked -> tracked.request().amount(resource));
            return DoubleStream.concat(submitted, reported)
                    .anyMatch(asked -> asked > 0 && asked * RETRY_GROWTH < request.amount(resource));
        });
    }

    /** An engine can take minutes to retry, so only the success of a larger request shows that it has. */
    private boolean succeededWithMore(TrackedRun failed, Resource resource) {
        return latestSuccess.entrySet().stream()
                .anyMatch(success -> success.getKey().resource() == resource
                        && success.getKey().amount() > failed.request().amount(resource) * RETRY_GROWTH
                        && success.getValue() >= failed.ended());
    }

    public void addUnreported(SubmissionRecord record) {
        unreported.add(record);
    }

    public void markReported(SubmissionRecord record) {
        unreported.remove(record.ticket());
    }

    /** Takes a run out, before it is updated. */
    public void remove(TrackedRun tracked) {
        members.remove(tracked);
        unsuccessful.remove(tracked);
        selected = null;
        byVersion.computeIfPresent(
                tracked.version(), (version, runs) -> runs.remove(tracked) && runs.isEmpty() ? null : runs);
        finished -= tracked.hasRun() ? 1 : 0;
    }

    void add(TrackedRun tracked) {
        members.add(tracked);
        if (tracked.succeeded() && identity.kind() == JobIdentity.Kind.STEP) {
            RequestedSize request = tracked.request();
            Resource.ALL.forEach(resource ->
                    latestSuccess.merge(new Asked(resource, request.amount(resource)), request.at(), Math::max));
        }
        // Dask also cancels the workers on which a task ran out of memory.
        if (tracked.run().state() != RunState.COMPLETED
                && tracked.record() != null
                && identity.kind() == JobIdentity.Kind.STEP) {
            unsuccessful.add(tracked);
        }
        selected = null;
        JobVersion version = tracked.version();
        byVersion.computeIfAbsent(version, key -> new LinkedHashSet<>(2)).add(tracked);
        if (tracked.hasRun()) {
            finishedVersions.add(version);
        }
        finished += tracked.hasRun() ? 1 : 0;
    }

    boolean hasFinishedRun(JobVersion version) {
        return finishedVersions.contains(version);
    }

    boolean hasFinishedRun() {
        return finished > 0;
    }
}
