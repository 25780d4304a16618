package sadvise.analysis.replay;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Submission;
import sadvise.job.User;

/** Walks a log in time order, showing each submission with only what was known of its user's jobs at that moment. */
public final class LogTimeline {
    /**
     * One past submission.
     *
     * @param runs what became of it: one run, or an array's tasks, or a requeued job's attempts
     * @param known the user's history until then; valid only during the call that is given it
     */
    public record PastSubmission(Submission submission, List<Run> runs, UserHistory known) {}

    /** At one second, submissions come first: a job that ends in that second is not yet in accounting. */
    private enum Kind {
        SUBMIT,
        REQUEUE,
        START,
        END
    }

    private record Event(Instant at, Kind kind, List<Run> runs) {}

    private LogTimeline() {}

    /** Whether a run has any time that places it in a log. */
    public static boolean hasDate(Run run) {
        return run.submit() != null || run.start() != null || run.end() != null;
    }

    /** Visits one user after another, each in time order. Runs that cannot be placed are left out. */
    public static void walk(Collection<Run> log, AccountingConfig accounting, Consumer<PastSubmission> visitor) {
        Map<String, List<Run>> byUser = new TreeMap<>();
        for (Run run : log) {
            if (hasDate(run)) {
                byUser.computeIfAbsent(run.user(), user -> new ArrayList<>()).add(run);
            }
        }
        byUser.forEach((name, runs) -> walkUser(User.named(name), runs, accounting, visitor));
    }

    private static void walkUser(
            User user, List<Run> runs, AccountingConfig accounting, Consumer<PastSubmission> visitor) {
        UserHistory known = new UserHistory(accounting);
        for (Event event : events(runs)) {
            Run run = event.runs().get(0);
            switch (event.kind()) {
                case SUBMIT -> {
                    visitor.accept(new PastSubmission(
                            SubmissionRebuilder.of(user, event.at(), event.runs()), event.runs(), known));
                    event.runs().stream()
                            .filter(each -> event.at().equals(each.submit()))
                            .forEach(each -> known.add(soFar(each, null)));
                }
                case REQUEUE -> known.add(soFar(run, null));
                case START -> known.add(soFar(run, event.at()));
                case END -> known.add(run);
            }
        }
    }

    private static List<Event> events(List<Run> runs) {
        List<Run> ordered = runs.stream()
                .map(LogTimeline::withTimes)
                .sorted(Comparator.comparing(LogTimeline::submitted)
                        .thenComparingInt(run -> run.rawId().length())
                        .thenComparing(Run::rawId))
                .toList();
        List<Event> events = new ArrayList<>();
        Map<String, Event> open = new HashMap<>();
        for (Run run : ordered) {
            String job = run.cluster() + " " + Objects.requireNonNullElse(run.arrayId(), run.id());
            Event submit = open.get(job);
            if (submit == null || !belongsTo(submit, run)) {
                submit = new Event(submitted(run), Kind.SUBMIT, new ArrayList<>(1));
                open.put(job, submit);
                events.add(submit);
            } else if (!submit.at().equals(run.submit())) {
                events.add(new Event(submitted(run), Kind.REQUEUE, List.of(run)));
            }
            submit.runs().add(run);
            if (run.start() != null) {
                events.add(new Event(run.start(), Kind.START, List.of(run)));
            }
            if (run.end() != null && run.state().hasEnded()) {
                events.add(new Event(run.end(), Kind.END, List.of(run)));
            }
        }
        events.sort(Comparator.comparing(Event::at).thenComparing(Event::kind));
        return events;
    }

    /** Tasks and further attempts belong to the submission before them. A reused id, long after, does not. */
    private static boolean belongsTo(Event submit, Run run) {
        Run last = submit.runs().get(submit.runs().size() - 1);
        Instant latest = Objects.requireNonNullElse(last.end(), submitted(last));
        return last.name().equals(run.name()) && submitted(run).isBefore(latest.plus(Duration.ofDays(7)));
    }

    /** Fills in the times that a log lacks from those that it has, and puts them in order. */
    private static Run withTimes(Run run) {
        Duration elapsed = Objects.requireNonNullElse(run.elapsed(), Duration.ZERO);
        Instant start = run.start();
        if (start == null && !elapsed.isZero()) {
            start = run.end() != null ? run.end().minus(elapsed) : run.submit();
        }
        Instant submit = Stream.of(run.submit(), start, run.end())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        start = start != null && start.isBefore(submit) ? submit : start;
        Instant from = start == null ? submit : start;
        Instant end = !run.state().hasEnded()
                ? null
                : run.end() == null || run.end().isBefore(from) ? from.plus(elapsed) : run.end();
        if (submit.equals(run.submit()) && Objects.equals(start, run.start()) && Objects.equals(end, run.end())) {
            return run;
        }
        return run.with().submit(submit).start(start).end(end).build();
    }

    /** A run as accounting showed it while it waited or ran. */
    private static Run soFar(Run run, @Nullable Instant start) {
        return run.with()
                .state(start == null ? RunState.PENDING : RunState.RUNNING)
                .start(start)
                .end(null)
                .elapsed(null)
                .usage(Usage.UNKNOWN)
                .build();
    }

    private static Instant submitted(Run run) {
        return Objects.requireNonNull(run.submit());
    }
}
