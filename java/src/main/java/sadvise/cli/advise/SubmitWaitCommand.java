package sadvise.cli.advise;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sadvise.analysis.job.JobFollower;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserAdvisor;
import sadvise.context.UserData;
import sadvise.context.UserDataLoader;
import sadvise.engine.RetryRaise;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.render.text.AdviceText;
import sadvise.rule.script.StepRequests;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.script.text.Words;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;

/** The second step of {@code submit --retry}: waits for a job, and after a kill prints the options for the next attempt. */
final class SubmitWaitCommand {
    private final CommandSession session;
    private final Terminal terminal;

    SubmitWaitCommand(CommandSession session) {
        this.session = session;
        this.terminal = session.terminal();
    }

    int await(boolean fromStdin, String id, int retriesLeft, List<String> words) throws InputException {
        SbatchInvocation job = SbatchInvocation.read(terminal, words, fromStdin);
        Request request = job.reading().components().get(0).request();
        if (!request.clusters().isEmpty()
                && !DataSources.live(session, List.of()).cluster().isSoleTargetOf(request)) {
            throw new InputException("cannot follow job " + id + ", as --clusters may have sent it to another cluster");
        }
        terminal.note("waiting for job " + id + "; Ctrl-C stops the waiting, not the job");
        List<Run> runs = JobFollower.awaitEnd(session.slurm(), terminal.clock(), id, unfinished -> {});
        if (runs.isEmpty()) {
            throw new InputException("cannot follow job " + id + ": neither accounting nor the controller knows it");
        }
        List<Run> killed = runs.stream()
                .filter(run -> run.state() == RunState.OUT_OF_MEMORY || run.state() == RunState.TIMEOUT)
                .toList();
        Optional<Run> failed = runs.stream()
                .filter(run -> run.state() != RunState.COMPLETED && !killed.contains(run))
                .findFirst();
        if (failed.isPresent()) {
            terminal.note("job " + failed.get().id() + " ended as "
                    + failed.get().state() + ", and only a kill for memory or time is retried"
                    + (killed.isEmpty() ? "" : "; " + howKilled(killed) + ", but other tasks failed too"));
            return Subcommand.WARNINGS;
        }
        if (killed.isEmpty()) {
            terminal.note("job " + id + " completed");
            offerToKeep(job, words);
            return Subcommand.OK;
        }
        String outcome = howKilled(killed);
        if (killed.stream().anyMatch(Resource.MEMORY::killed)
                && StepRequests.of(job.parsed().text(), session.site().script().programs())
                        .memory()) {
            terminal.note(
                    outcome + "; an srun in it may ask for memory of its own, so raise that by hand, with the job's");
            return Subcommand.WARNINGS;
        }
        List<Change> raise =
                retriesLeft == 0 || !job.isKnown() || job.reading().components().size() > 1
                        ? List.of()
                        : raise(job, killed);
        if (raise.isEmpty()) {
            terminal.note(
                    outcome + (retriesLeft == 0 ? ", and no retries are left" : ", and its request cannot be raised"));
            return Subcommand.WARNINGS;
        }
        terminal.note(outcome + "; submitting it again with " + AdviceText.options(raise));
        terminal.out().println(Change.options(raise));
        return Subcommand.OK;
    }

    private static String howKilled(List<Run> killed) {
        Run first = killed.get(0);
        return "job " + first.id() + (first.state() == RunState.TIMEOUT ? " timed out" : " was killed for memory");
    }

    /** A question would hold up a loop of submissions, whose user is away by now, so the offer is a command. */
    private void offerToKeep(SbatchInvocation job, List<String> words) {
        List<String> added = Words.split(terminal.environment().getOrDefault("SADVISE_RAISED", ""));
        Map<String, SlurmOption> raised = new LinkedHashMap<>();
        SubmitCommandLine.parse("sbatch", added).options().forEach(option -> raised.put(option.name(), option));
        SlurmOption tasks = raised.remove("array");
        if (raised.isEmpty()) {
            return;
        }
        String options = raised.values().stream().map(SlurmOption::toString).collect(Collectors.joining(" "));
        if (tasks != null) {
            terminal.note("only " + tasks + " needed " + options + ", so the script can stay as it is");
            return;
        }
        List<String> typed = new ArrayList<>(words);
        added.forEach(word -> typed.remove(typed.lastIndexOf(word)));
        SubmitCommandLine command = SubmitCommandLine.parse("sbatch", typed);
        if (command.scriptPath(job.parsed().workDir()).isEmpty()
                || raised.keySet().stream().anyMatch(name -> command.value(name).isPresent())) {
            terminal.note("next time, submit it with " + options);
            return;
        }
        terminal.note("it needed " + options + "; to write that into the script:");
        terminal.err()
                .println("  sadvise fix "
                        + raised.values().stream()
                                .map(option -> "--set " + option.name() + "=" + option.value() + " ")
                                .collect(Collectors.joining())
                        + Escapes.text(Escapes.shellWord(command.command())));
    }

    private List<Change> raise(SbatchInvocation job, List<Run> killed) throws InputException {
        UserData userData = UserDataLoader.loadAvailable(DataSources.live(session, List.of()));
        return RetryRaise.changes(
                new UserAdvisor(session, userData).check(job).get(0).advice(), killed);
    }
}
