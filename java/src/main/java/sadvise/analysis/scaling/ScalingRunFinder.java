package sadvise.analysis.scaling;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.estimate.similar.JobFamily;
import sadvise.history.Run;
import sadvise.job.CommandSignature;
import sadvise.script.text.Words;

/** Finds the family of runs that a script or a job's name stands for. */
public final class ScalingRunFinder {
    private ScalingRunFinder() {}

    /**
     * The runs of the closest family: that of the very command, else of the script with any arguments, else of the name.
     * Of several, it takes the one tried on most counts of CPUs, and says so.
     *
     * @param hasArguments whether the user named the script's arguments, so that only runs with ones like them count
     */
    public static List<Run> runsOf(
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
