package sadvise.cli.advise;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.cli.Subcommand;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserData;
import sadvise.engine.RetryRaise;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.render.text.AdviceText;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.system.terminal.Terminal;

/** The second step of {@code submit --retry}: waits for a job, and after a kill prints the options for the next attempt. */
final class SubmitWaitCommand {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** For this long, accounting may be down or not yet know the job. */
    private static final Duration UNSEEN_LIMIT = Duration.ofMinutes(15);

    private final CommandSession session;
    private final Terminal terminal;

    SubmitWaitCommand(CommandSession session) {
        this.session = session;
        this.terminal = session.terminal();
    }

    int await(boolean fromStdin, String id, int retriesLeft, List<String> words) throws InputException {
        SbatchInvocation job = SbatchInvocation.read(terminal, words, fromStdin);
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
            return Subcommand.OK;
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
        return Subcommand.OK;
    }

    /** The last attempt of the job, or of each of its tasks. */
    private List<Run> waitFor(String id) throws InputException {
        Instant seen = terminal.clock().instant();
        boolean endedBefore = false;
        for (Duration pause = FIRST_PAUSE; ; pause = longer(pause)) {
            String obstacle = "accounting does not know it";
            try {
                // The steps' figures, which show a memory kill, can arrive a moment after the job's end.
                Thread.sleep((endedBefore ? FIRST_PAUSE : pause).toMillis());
                List<Run> last = lastAttempts(id);
                boolean ended = !last.isEmpty()
                        && last.stream().allMatch(run -> run.state().hasEnded() && run.state() != RunState.REQUEUED);
                if (ended && endedBefore) {
                    return last;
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

    private static Duration longer(Duration pause) {
        return pause.compareTo(LONGEST_PAUSE) < 0 ? pause.plus(pause.dividedBy(5)) : pause;
    }

    private List<Run> lastAttempts(String id) throws SlurmException {
        List<JobRecord> attempts = new Sacct(session.slurm()).byId(List.of(id));
        Map<String, Run> last = new LinkedHashMap<>();
        attempts.stream()
                .map(JobRecord::run)
                .sorted(Comparator.comparing(run -> Objects.requireNonNullElse(run.submit(), Instant.EPOCH)))
                .forEach(run -> last.put(run.id(), run));
        return List.copyOf(last.values());
    }

    private List<Change> raise(SbatchInvocation job, List<Run> killed) throws InputException {
        UserData userData = new SourceOptions().loadWhatThereIs(session);
        JobOnCluster jobOnCluster = JobOnCluster.of(
                job.submission(userData.user(), userData.now()),
                userData.cluster(),
                session.preferences().ruleSettings());
        return RetryRaise.changes(session.advisor().advise(jobOnCluster, userData.history(), Set.of()), killed);
    }
}
