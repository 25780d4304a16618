package sadvise.analysis.replay;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Plural;

/** Says what a log has no figures for. A column can be there and still be empty, so this goes by the values. */
final class MissingColumns {
    private record Figure(Predicate<Run> known, String lack) {}

    private static final List<Figure> FIGURES = List.of(
            new Figure(run -> !run.user().isEmpty(), "users: all jobs are taken as one user's"),
            new Figure(
                    run -> !run.name().isEmpty(),
                    "job names: runs are compared by their request alone, which saves less and risks more"),
            new Figure(run -> run.state() != RunState.UNKNOWN, "states: every run is taken as completed"),
            new Figure(
                    run -> run.submit() != null,
                    "submit times: jobs are taken as submitted when they started, which flatters the advice"),
            new Figure(
                    run -> run.start() != null || run.end() != null,
                    "start and end times: jobs are taken as starting at once, which flatters the advice"),
            new Figure(run -> Resource.MEMORY.asked(run) > 0, "memory requests: memory is not judged"),
            new Figure(run -> run.usage().peak() != null, "memory use: no memory is cut"),
            new Figure(run -> Resource.TIME.asked(run) > 0, "time limits: time is not judged"),
            new Figure(run -> run.elapsed() != null, "run times: nothing is cut"),
            new Figure(run -> run.usage().cpuTime() != null, "CPU time: CPUs are not judged"));

    private MissingColumns() {}

    static List<String> of(Collection<Run> log) {
        List<String> lacks = new ArrayList<>(FIGURES.stream()
                .filter(figure -> log.stream().noneMatch(figure.known()))
                .map(Figure::lack)
                .toList());
        long unplaced = log.stream().filter(run -> !LogTimeline.hasDate(run)).count();
        if (unplaced > 0) {
            lacks.add("any date for " + Plural.of(unplaced, "job") + ": left out");
        }
        return lacks;
    }
}
