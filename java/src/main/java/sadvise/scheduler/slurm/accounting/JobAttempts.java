package sadvise.scheduler.slurm.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.RunState;

/** The rows that share a job id: attempts of a requeued job, jobs whose id was reused, and rows saved twice. */
final class JobAttempts {
    /** How many earlier rows with the id a new one is compared with. */
    private static final int LOOK_BACK = 100;

    private record Placed(Step step, int jobsBefore) {}

    private record StepKey(String id, @Nullable Instant start, int serial) {}

    private final List<JobRecord> jobs = new ArrayList<>(1);
    private final List<Placed> steps = new ArrayList<>();
    private final int firstLine;
    private int latest;
    private boolean lacksPeak;

    JobAttempts(int firstLine) {
        this.firstLine = firstLine;
    }

    /** A later row for the same attempt wins, since a row may still be filling in when it is first read. */
    void add(JobRecord job) {
        for (int i = jobs.size() - 1; i >= Math.max(0, jobs.size() - LOOK_BACK); i--) {
            Run earlier = jobs.get(i).run();
            if (isSameAttempt(earlier, job.run())) {
                if (job.run().state().hasEnded() || !earlier.state().hasEnded()) {
                    jobs.set(i, job);
                }
                latest = i;
                return;
            }
        }
        latest = jobs.size();
        jobs.add(job);
    }

    void add(Step step) {
        steps.add(new Placed(step, latest));
    }

    /** Notes a step whose memory could not be read. It may be the largest, so the others do not show the job's peak. */
    void addUnmeasuredStep() {
        lacksPeak = true;
    }

    int firstLine() {
        return firstLine;
    }

    /** The number of steps that have no job. */
    int orphans() {
        return jobs.isEmpty() ? steps.size() : 0;
    }

    List<JobRecord> aggregate() {
        List<JobRecord> attempts = attempts();
        return lacksPeak
                ? attempts.stream()
                        .map(job ->
                                job.with(job.run().withUsage(job.run().usage().withoutPeak()), job.steps()))
                        .toList()
                : attempts;
    }

    /** Makes one run of the parts of each resized job: as it was first allocated, and as it ended. */
    private void joinResized() {
        List<JobRecord> parts = jobs.stream()
                .filter(job -> job.run().state() == RunState.RESIZING)
                .sorted(Comparator.comparing(
                        (JobRecord job) -> Objects.requireNonNullElse(job.run().start(), Instant.MIN)))
                .limit(LOOK_BACK)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(parts);
        for (JobRecord part : parts) {
            int at = jobs.indexOf(part);
            Instant end = part.run().end();
            int next = IntStream.range(0, jobs.size())
                    .filter(i -> end == null
                            ? i > at
                            : i != at && beginsAt(jobs.get(i).run(), end))
                    .findFirst()
                    .orElse(-1);
            if (next >= 0) {
                jobs.set(next, part.followedBy(jobs.get(next)));
                jobs.remove(at);
                steps.replaceAll(placed -> {
                    int owner = placed.jobsBefore() == at ? next : placed.jobsBefore();
                    return new Placed(placed.step(), owner > at ? owner - 1 : owner);
                });
            }
        }
    }

    private static boolean beginsAt(Run part, Instant resized) {
        return resized.equals(part.submit()) || resized.equals(part.start());
    }

    private List<JobRecord> attempts() {
        if (jobs.size() > 1) {
            joinResized();
        }
        if (jobs.isEmpty()) {
            return List.of();
        }
        // Most ids have one row and a batch step, and then there is nothing to sort out.
        if (jobs.size() == 1 && steps.size() <= 1) {
            return List.of(StepAggregator.aggregate(
                    jobs.get(0),
                    steps.isEmpty() ? List.of() : List.of(steps.get(0).step())));
        }
        List<Map<StepKey, Step>> owned = Stream.<Map<StepKey, Step>>generate(LinkedHashMap::new)
                .limit(jobs.size())
                .toList();
        for (Placed placed : steps) {
            Step step = placed.step();
            Map<StepKey, Step> siblings = owned.get(ownerOf(placed));
            StepKey key = new StepKey(step.id(), step.start(), step.id().equals(Step.UNNUMBERED) ? siblings.size() : 0);
            siblings.merge(
                    key,
                    step,
                    (earlier, later) ->
                            earlier.state().hasEnded() && !later.state().hasEnded() ? earlier : later);
        }
        return IntStream.range(0, jobs.size())
                .mapToObj(i -> StepAggregator.aggregate(
                        distinct(i), List.copyOf(owned.get(i).values())))
                .toList();
    }

    /** Without submit times, attempts would share a key, and whoever keys them would keep only one. */
    private JobRecord distinct(int index) {
        JobRecord job = jobs.get(index);
        Run run = job.run();
        if (jobs.subList(index + 1, Math.min(jobs.size(), index + LOOK_BACK)).stream()
                .noneMatch(later -> later.run().key().equals(run.key()))) {
            return job;
        }
        return job.with(run.withRawId(run.rawId() + "#" + (index + 1)), job.steps());
    }

    /** The attempt that started last before the step did; without times, the one whose row it follows. */
    private int ownerOf(Placed placed) {
        Instant at = placed.step().start();
        int owner = placed.jobsBefore();
        Instant best = Instant.MIN;
        for (int i = Math.max(0, placed.jobsBefore() - LOOK_BACK);
                at != null && i < Math.min(jobs.size(), placed.jobsBefore() + LOOK_BACK);
                i++) {
            Instant start = jobs.get(i).run().start();
            if (start != null
                    && !start.isAfter(at)
                    && (start.isAfter(best) || (start.equals(best) && i == placed.jobsBefore()))) {
                owner = i;
                best = start;
            }
        }
        return owner;
    }

    private static boolean isSameAttempt(Run a, Run b) {
        if (!Objects.equals(a.submit(), b.submit()) || !a.rawId().equals(b.rawId()) || a.id().endsWith("+")) {
            return false;
        }
        if (a.start() != null && b.start() != null) {
            return a.start().equals(b.start())
                    && (a.state() == b.state()
                            || !a.state().hasEnded()
                            || !b.state().hasEnded());
        }
        return !a.state().hasEnded() || (a.state() == b.state() && Objects.equals(a.elapsed(), b.elapsed()));
    }
}
