package sadvise.analysis.scaling;

import java.io.File;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sadvise.context.DataSources;
import sadvise.context.SbatchArguments;
import sadvise.context.UserData;
import sadvise.context.UserDataLoader;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.estimate.similar.JobFamily;
import sadvise.history.Run;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.script.submit.CommandSignatures;
import sadvise.script.text.Words;
import sadvise.system.terminal.Terminal;

/** Finds the family of runs that a script or a job's name stands for. */
public final class ScalingRunFinder {
    private ScalingRunFinder() {}

    /** Reports on the jobs with these ids, or if there are none on the past runs of a script or job name. */
    public static ScalingReport report(DataSources sources, String script, SbatchArguments words, List<String> ids)
            throws InputException {
        Terminal terminal = sources.terminal();
        Request request = new File(script).isFile()
                ? ScalingTrial.read(terminal, script, words).components().get(0).request()
                : null;
        UserData data = UserDataLoader.load(sources);
        data.skipNotes().forEach(terminal::note);
        if (!ids.isEmpty()) {
            return ScalingReport.of(script, byId(sources, data, ids), true, request, data.cluster());
        }
        if (data.runs().isEmpty()) {
            throw new InputException(
                    "the history of " + data.user().name() + " is empty; to make one, add --run 1,2,4,8");
        }
        List<String> command = Stream.concat(Stream.of("sbatch"), words.submitting(script).stream())
                .toList();
        CommandSignature signature =
                CommandSignatures.of(command, terminal.workDir().toString());
        String name = request == null ? script : request.name();
        List<Run> runs =
                runsOf(data.history(), signature, name, words.command(script).size() > 1, terminal::note);
        if (runs.isEmpty()) {
            throw new InputException("the history has no run of " + script + "; to test it, add --run 1,2,4,8");
        }
        return ScalingReport.of(script, runs, false, request, data.cluster());
    }

    private static List<Run> byId(DataSources sources, UserData data, List<String> ids) throws InputException {
        List<Run> runs = sources.isLive()
                ? new Sacct(sources.session().slurm())
                        .byId(ids).stream().map(JobRecord::run).toList()
                : data.runs().stream()
                        .filter(run -> ids.contains(run.id()) || ids.contains(String.valueOf(run.arrayId())))
                        .toList();
        for (String id : ids) {
            if (runs.stream().noneMatch(run -> run.id().equals(id) || id.equals(run.arrayId()))) {
                throw new InputException("there is no job " + id + " in the history");
            }
        }
        return runs;
    }

    /**
     * The runs of the closest family: that of the very command, else of the script with any arguments, else of the name.
     * Of several, it takes the one tried on most counts of CPUs, and says so.
     *
     * @param hasArguments whether the user named the script's arguments, so that only runs with similar ones count
     */
    private static List<Run> runsOf(
            UserHistory history,
            CommandSignature signature,
            String name,
            boolean hasArguments,
            Consumer<String> notes) {
        String file = Words.baseName(signature.script());
        List<Predicate<Run>> tests = List.of(
                run -> run.signature().script().equals(signature.script())
                        && (!hasArguments || run.signature().shape().equals(signature.shape())),
                run -> !hasArguments
                        && !file.isEmpty()
                        && Words.baseName(run.signature().script()).equals(file),
                run -> (!hasArguments || run.signature().script().isEmpty())
                        && (run.name().equals(name)
                                || run.name().equals(file)
                                || history.familyName(run).equals(name)));
        List<List<Run>> families =
                history.families().stream().map(JobFamily::runs).toList();
        for (Predicate<Run> test : tests) {
            List<List<Run>> found = families.stream()
                    .filter(runs -> runs.stream().anyMatch(test))
                    .toList();
            if (found.size() > 1) {
                notes.accept("it has run with " + found.size()
                        + " kinds of arguments or paths; this is the one tried on most counts of CPUs");
            }
            if (!found.isEmpty()) {
                return Collections.max(
                        found,
                        Comparator.comparingInt(
                                runs -> CpuScaling.of(runs).points().size()));
            }
        }
        return List.of();
    }
}
