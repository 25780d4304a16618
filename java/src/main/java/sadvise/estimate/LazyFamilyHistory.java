package sadvise.estimate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.choice.Estimator;
import sadvise.estimate.evidence.AdvisedCuts;
import sadvise.estimate.evidence.FamilyHistory;
import sadvise.estimate.evidence.Forecast;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.JobVersion;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.SubmissionRecord;

/**
 * Builds a family's history on first use, so that loading a user's runs costs little for the jobs that are not submitted.
 * It goes through the runs as they happened, and forecasts each from what came before it.
 */
final class LazyFamilyHistory {
    /** A track record and its rates reach back less far than this, so earlier runs need no forecast. */
    private static final int FORECAST_RUNS = 200;

    /** A run reaching a stage; {@code from} is null at its first event. */
    private record Event(long at, TrackedRun tracked, TrackedRun.@Nullable Stage from, TrackedRun.Stage to) {}

    private static final int MOST_PARTS = 8;

    /** The histories of some of the family's versions, the last used last. */
    private final Map<Set<JobVersion>, LazyFamilyHistory> parts = new LinkedHashMap<>();

    private final FamilyHistory history = new FamilyHistory();
    private final List<TrackedRun> uncounted = new ArrayList<>();
    private final Function<Resource, UserSizingStats> userStats;

    LazyFamilyHistory(Function<Resource, UserSizingStats> userStats) {
        this.userStats = userStats;
    }

    /** Takes a run that will not change before the next {@link #get}. */
    void add(TrackedRun tracked) {
        uncounted.add(tracked);
        partsWith(tracked).forEach(part -> part.add(tracked));
    }

    /** Takes a run out, before it changes. */
    void remove(TrackedRun tracked) {
        get().remove(tracked, tracked.stage());
        partsWith(tracked).forEach(part -> part.remove(tracked));
    }

    /** Puts a run back after it has changed. Its forecast stays that of its submission. */
    void restore(TrackedRun tracked) {
        get().add(tracked, tracked.stage());
        partsWith(tracked).forEach(part -> part.restore(tracked));
    }

    /** Notes an ended run's success, or its kill by a cut. */
    void addEnded(TrackedRun tracked) {
        cuts().addEnded(tracked);
        partsWith(tracked).forEach(part -> part.addEnded(tracked));
    }

    void addAdvice(SubmissionRecord record) {
        cuts().add(record);
        parts.values().forEach(part -> part.addAdvice(record));
    }

    /** For when runs have been measured again. */
    void forgetParts() {
        parts.clear();
    }

    /** The history of only some versions of the job. It is kept up to date for their next submission. */
    FamilyHistory of(JobFamily family, Set<JobVersion> wanted) {
        if (wanted.size() == family.versions().size()) {
            return get();
        }
        Set<JobVersion> known = parts.keySet().stream()
                .filter(wanted::containsAll)
                .max(Comparator.comparingInt(Set::size))
                .orElse(Set.of());
        LazyFamilyHistory part =
                Objects.requireNonNullElseGet(parts.remove(known), () -> new LazyFamilyHistory(userStats));
        List<TrackedRun> added = wanted.stream()
                .filter(version -> !known.contains(version))
                .flatMap(version -> family.members(version).stream())
                .sorted(Comparator.comparingInt(TrackedRun::serial))
                .toList();
        if (known.isEmpty()) {
            cuts().records().forEach(part::addAdvice);
        }
        for (TrackedRun tracked : added) {
            part.add(tracked);
            if (tracked.stage() == TrackedRun.Stage.ENDED) {
                part.addEnded(tracked);
            }
        }
        parts.put(wanted, part);
        if (parts.size() > MOST_PARTS) {
            parts.remove(parts.keySet().iterator().next());
        }
        return part.get();
    }

    private List<LazyFamilyHistory> partsWith(TrackedRun tracked) {
        return parts.isEmpty()
                ? List.of()
                : parts.entrySet().stream()
                        .filter(part -> part.getKey().contains(tracked.version()))
                        .map(Map.Entry::getValue)
                        .toList();
    }

    /** These are kept up to date without building the history. */
    AdvisedCuts cuts() {
        return history.cuts();
    }

    FamilyHistory get() {
        if (uncounted.isEmpty()) {
            return history;
        }
        List<Event> events = events();
        uncounted.clear();
        for (Event event : events) {
            if (event.from != null) {
                history.remove(event.tracked, event.from);
            } else if (event.to == TrackedRun.Stage.PENDING) {
                forecast(event.tracked);
            }
            history.add(event.tracked, event.to);
        }
        return history;
    }

    private List<Event> events() {
        uncounted.sort(Comparator.comparingLong(tracked -> tracked.request().at()));
        long forecastFrom = uncounted
                .get(Math.max(0, uncounted.size() - FORECAST_RUNS))
                .request()
                .at();
        List<Event> events = new ArrayList<>();
        for (TrackedRun tracked : uncounted) {
            boolean ended = tracked.stage() == TrackedRun.Stage.ENDED;
            boolean old = ended && tracked.ended() < forecastFrom;
            if (!old) {
                events.add(new Event(tracked.request().at(), tracked, null, TrackedRun.Stage.PENDING));
            }
            if (!old && tracked.stage() != TrackedRun.Stage.PENDING) {
                events.add(new Event(tracked.started(), tracked, TrackedRun.Stage.PENDING, TrackedRun.Stage.RUNNING));
            }
            if (ended) {
                events.add(new Event(
                        tracked.ended(), tracked, old ? null : TrackedRun.Stage.RUNNING, TrackedRun.Stage.ENDED));
            }
        }
        events.sort(Comparator.comparingLong(Event::at));
        return events;
    }

    private void forecast(TrackedRun tracked) {
        RequestedSize request = tracked.request();
        for (Resource resource : Resource.ALL) {
            Forecast forecast = request.amount(resource) == 0
                    ? null
                    : new Estimator(
                                    history,
                                    resource,
                                    request,
                                    userStats.apply(resource).asOf(request.at()),
                                    0)
                            .forecast();
            if (forecast != null) {
                history.of(resource).addForecast(tracked, forecast);
            }
        }
    }
}
