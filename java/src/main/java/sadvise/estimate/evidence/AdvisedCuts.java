package sadvise.estimate.evidence;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;

/** The cuts that one family was advised, and those that went on to kill a job. */
public final class AdvisedCuts {
    private static final int KEPT = 50;

    /** A request this close to an advised one follows it. */
    private static final double SAME = 0.02;

    private record KilledRun(Run.Key run, Resource resource) {}

    private final List<SubmissionRecord> advised = new ArrayList<>(0);
    private final Map<KilledRun, BadCut> badCuts = new LinkedHashMap<>();
    private final Map<Resource, Double> leastSuccessful = new EnumMap<>(Resource.class);
    private long lastSuccessSubmitted = Long.MIN_VALUE;
    private @Nullable BadCut suspect;

    public void add(SubmissionRecord record) {
        advised.removeIf(known -> known.ticket().equals(record.ticket()));
        if (lowers(Resource.MEMORY, record, record.advised()) || lowers(Resource.TIME, record, record.advised())) {
            // Of a loop's identical submission records the first is enough, and the rest would push other advice out.
            if (advised.stream()
                    .noneMatch(known -> known.asked().equals(record.asked())
                            && known.advised().equals(record.advised()))) {
                advised.add(record);
            }
            if (advised.size() > KEPT) {
                advised.remove(0);
            }
        }
    }

    /** Notes a success, or a kill or failure that followed a cut. */
    public void addEnded(TrackedRun tracked) {
        if (tracked.succeeded()) {
            lastSuccessSubmitted =
                    Math.max(lastSuccessSubmitted, tracked.request().at());
        }
        for (Resource resource : Resource.ALL) {
            BadCut cut = resource.killed(tracked.run()) ? badCutOf(tracked, resource) : null;
            if (cut != null) {
                badCuts.put(new KilledRun(tracked.run().key(), resource), cut);
                // Accounting may report a failure before the step that shows it to be a kill.
                suspect = suspect != null && suspect.jobId().equals(cut.jobId()) ? null : suspect;
            }
            double amount = tracked.request().amount(resource);
            if (tracked.succeeded() && amount > 0) {
                leastSuccessful.merge(resource, amount, Math::min);
            } else if (tracked.run().state() == RunState.FAILED
                    && amount < leastSuccessful.getOrDefault(resource, 0.0)
                    && suspect() == null) {
                suspect = badCutOf(tracked, resource);
            }
        }
    }

    /** A cut with which a job failed, though no limit killed it, until a job has succeeded with as little. */
    public @Nullable BadCut suspect() {
        return suspect != null && suspect.cutTo() < leastSuccessful.getOrDefault(suspect.resource(), 0.0)
                ? suspect
                : null;
    }

    /** The submissions that were advised a cut. */
    public List<SubmissionRecord> records() {
        return List.copyOf(advised);
    }

    public Collection<BadCut> badCuts() {
        return badCuts.values();
    }

    /** The latest bad cut, unless a job submitted since has succeeded. */
    public @Nullable BadCut unresolved(Resource resource) {
        BadCut latest = null;
        for (BadCut cut : badCuts.values()) {
            if (cut.resource() == resource && cut.ended().getEpochSecond() > lastSuccessSubmitted) {
                latest = cut;
            }
        }
        return latest;
    }

    /** The highest cut that has killed a job, or 0. */
    public double highestFatal(Resource resource) {
        double highest = 0;
        for (BadCut cut : badCuts.values()) {
            highest = cut.resource() == resource ? Math.max(highest, cut.cutTo()) : highest;
        }
        return highest;
    }

    private @Nullable BadCut badCutOf(TrackedRun tracked, Resource resource) {
        SubmissionRecord own = tracked.record();
        double limit = tracked.request().amount(resource);
        boolean applied = own != null && lowers(resource, own, own.applied());
        SubmissionRecord source =
                applied ? own : adviceOf(resource, limit, tracked.request().at());
        if (source == null) {
            return null;
        }
        return new BadCut(
                (own == null ? source : own).ticket(),
                tracked.run().id(),
                Instant.ofEpochSecond(tracked.ended()),
                resource,
                applied,
                applied ? resource.of(source.applied()) : limit,
                resource.of(source.asked()),
                tracked.run().allocation());
    }

    private @Nullable SubmissionRecord adviceOf(Resource resource, double amount, long before) {
        for (int i = advised.size() - 1; i >= 0; i--) {
            SubmissionRecord record = advised.get(i);
            if (record.at().getEpochSecond() <= before
                    && lowers(resource, record, record.advised())
                    && Math.abs(resource.of(record.advised()) - amount) <= SAME * amount) {
                return record;
            }
        }
        return null;
    }

    private static boolean lowers(Resource resource, SubmissionRecord record, ResourceAmounts to) {
        return resource.of(to) > 0 && resource.of(to) < resource.of(record.asked());
    }
}
