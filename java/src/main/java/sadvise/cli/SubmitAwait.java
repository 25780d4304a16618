package sadvise.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.advice.Advice;
import sadvise.cluster.Demand;
import sadvise.cluster.Offer;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Option;
import sadvise.job.Rounding;
import sadvise.render.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.Situation;
import sadvise.slurm.Sacct;
import sadvise.slurm.SlurmException;
import sadvise.slurm.accounting.JobRecord;

/** The second step of {@code submit --retry}: waits for a job, and after a kill prints the options for the next attempt. */
final class SubmitAwait {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** For this long, accounting may be down or not yet know the job. */
    private static final Duration UNSEEN_LIMIT = Duration.ofMinutes(15);

    private final Session session;
    private final Terminal terminal;

    SubmitAwait(Session session) {
        this.session = session;
        this.terminal = session.terminal();
    }

    int await(boolean fromStdin, String id, int retriesLeft, List<String> words) throws InputException {
        Invocation job = Invocation.read(terminal, words, fromStdin);
        terminal.note("waiting for job " + id + "; Ctrl-C stops the waiting, not the job");
        List<Run> runs = waitFor(id);
        List<Run> killed = runs.stream()
                .filter(run -> run.state() == RunState.OUT_OF_MEMORY || run.state() == RunState.TIMEOUT)
                .toList();
        Optional<Run> failed = runs.stream()
                .filter(run -> run.state() != RunState.COMPLETED && !killed.contains(run))
                .findFirst();
        if (failed.isPresent()) {
            terminal.note("job " + failed.get().id() + " ended as "
                    + failed.get().state() + ", which more memory or time would not mend");
            return Subcommand.WARNINGS;
        }
        if (killed.isEmpty()) {
            terminal.note("job " + id + " completed");
            return Subcommand.FINE;
        }
        String fate = "job " + killed.get(0).id()
                + (killed.get(0).state() == RunState.TIMEOUT ? " timed out" : " was killed for memory");
        List<Change> raise =
                retriesLeft == 0 || !job.isKnown() || job.reading().components().size() > 1
                        ? List.of()
                        : raise(job, killed);
        if (raise.isEmpty()) {
            terminal.note(
                    fate + (retriesLeft == 0 ? ", and no retries are left" : ", and its request cannot be raised"));
            return Subcommand.WARNINGS;
        }
        terminal.note(fate + "; submitting it again with " + AdviceText.options(raise));
        terminal.out()
                .println(
                        raise.stream().map(change -> change.option().toString()).collect(Collectors.joining(" ")));
        return Subcommand.FINE;
    }

    /** The last attempt of the job, or of each of its tasks. */
    private List<Run> waitFor(String id) throws InputException {
        Instant seen = terminal.clock().instant();
        boolean endedBefore = false;
        for (Duration pause = FIRST_PAUSE;
                ;
                pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.plus(pause.dividedBy(5)) : pause) {
            String obstacle = "accounting does not know it";
            try {
                // The steps' figures, which show a memory kill, can arrive a moment after the job's end.
                Thread.sleep((endedBefore ? FIRST_PAUSE : pause).toMillis());
                Map<String, Run> last = new LinkedHashMap<>();
                new Sacct(session.slurm())
                        .byId(List.of(id)).stream()
                                .map(JobRecord::run)
                                .sorted(Comparator.comparing(
                                        run -> Objects.requireNonNullElse(run.submit(), Instant.EPOCH)))
                                .forEach(run -> last.put(run.id(), run));
                boolean ended = !last.isEmpty()
                        && last.values().stream()
                                .allMatch(run -> run.state().hasEnded() && run.state() != RunState.REQUEUED);
                if (ended && endedBefore) {
                    return List.copyOf(last.values());
                }
                endedBefore = ended;
                seen = last.isEmpty() ? seen : terminal.clock().instant();
            } catch (SlurmException e) {
                obstacle = String.valueOf(e.getMessage());
                seen = e.kind() == SlurmException.Kind.NO_ACCOUNTING ? Instant.EPOCH : seen;
            } catch (InterruptedException e) {
                throw new InputException("interrupted; job " + id + " goes on", e);
            }
            if (seen.plus(UNSEEN_LIMIT).isBefore(terminal.clock().instant())) {
                throw new InputException("cannot follow job " + id + ", which goes on: " + obstacle);
            }
        }
    }

    private List<Change> raise(Invocation job, List<Run> killed) throws InputException {
        Knowledge knowledge = new Sources().loadWhatThereIs(session);
        Situation situation = Situation.of(
                job.submission(knowledge.user(), knowledge.now()),
                knowledge.cluster(),
                session.preferences().tuning());
        Offer offer = Offer.of(situation.request(), knowledge.user(), knowledge.cluster());
        List<Finding> findings = session.advisor()
                .advise(situation, knowledge.experience(), Set.of())
                .findings();
        List<Change> changes = new ArrayList<>();
        for (RunState fate : killed.stream().map(Run::state).distinct().toList()) {
            // The rules stay silent on a job that they cannot place in a family, but here it is known which job died.
            List<Change> advised = Advice.changesOf(findings.stream()
                    .filter(finding -> finding.rule().equals(fate == RunState.TIMEOUT ? "time-timeout" : "mem-oom"))
                    .toList());
            Optional<Change> change = advised.stream()
                    .filter(each ->
                            fate == RunState.TIMEOUT ? each instanceof Change.OfTime : each instanceof Change.OfMemory)
                    .findFirst()
                    .or(() -> fate == RunState.TIMEOUT
                            ? doubledTime(situation.demand(), offer)
                            : doubledMemory(situation.demand(), offer));
            if (change.isEmpty()) {
                return List.of();
            }
            changes.add(change.get());
        }
        ArrayRequest array = situation.request().array();
        if (array != null) {
            String tasks = killed.stream()
                    .map(run -> run.id().substring(run.id().indexOf('_') + 1))
                    .collect(Collectors.joining(","));
            changes.add(new Change.Other(
                    new Option("array", tasks + (array.throttle() == null ? "" : "%" + array.throttle()))));
        }
        return changes;
    }

    private static Optional<Change> doubledMemory(Demand demand, Offer offer) {
        Memory asked = demand.memoryPerNode();
        Memory most = offer.largestMemory();
        if (asked == null) {
            return Optional.empty();
        }
        Change.OfMemory doubled = demand.memoryAtLeast(asked.times(2));
        Change.OfMemory fitted =
                most != null && demand.perNode(doubled).exceeds(most) ? demand.memoryAtMost(most) : doubled;
        return demand.perNode(fitted).exceeds(asked) ? Optional.of(fitted) : Optional.empty();
    }

    private static Optional<Change> doubledTime(Demand demand, Offer offer) {
        Duration asked = demand.time();
        Duration most = offer.maxTime();
        if (asked == null || (most != null && most.compareTo(asked) <= 0)) {
            return Optional.empty();
        }
        Duration doubled = Rounding.up(asked.multipliedBy(2));
        return Optional.of(new Change.OfTime(most != null && most.compareTo(doubled) < 0 ? most : doubled));
    }
}
