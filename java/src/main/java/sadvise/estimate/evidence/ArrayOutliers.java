package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.TrackedRun;
import sadvise.script.text.Words;

/**
 * The few tasks of an array that needed far more than the rest.
 *
 * @param indices theirs, in order
 * @param need the most that one of them needed
 * @param killed whether one of them died at its limit, and so needs more than that
 * @param restNeed the most that any other task needed
 */
public record ArrayOutliers(
        String arrayId, List<Integer> indices, double need, boolean killed, List<Integer> rest, double restNeed) {
    private static final double GAP = 2;
    private static final int ONE_IN = 5;
    private static final int MOST = 20;

    private record Task(int index, double need, boolean killed) {}

    /** Of the latest array among some runs; null when its tasks are alike, or too many stand out. */
    static @Nullable ArrayOutliers of(RunGroup runs, Resource resource) {
        RunBatch batch = runs.batches().isEmpty()
                ? null
                : runs.batches().get(runs.batches().size() - 1);
        String array = batch == null
                ? null
                : batch.members.get(batch.members.size() - 1).run().arrayId();
        // Most arrays are even, and that shows without going through their tasks.
        if (batch == null
                || array == null
                || batch.measured == 0
                || batch.largest < Math.sqrt(GAP) * Math.exp(batch.logSum / batch.measured)) {
            return null;
        }
        List<Task> tasks = new ArrayList<>();
        for (TrackedRun tracked : batch.members) {
            int index = indexIn(array, tracked.run().id());
            if (index >= 0) {
                tasks.add(new Task(index, tracked.measurement(resource).amount(), resource.killed(tracked.run())));
            }
        }
        tasks.sort(Comparator.comparingDouble(Task::need).reversed());
        for (int few = Math.min(MOST, tasks.size() / ONE_IN); few > 0; few--) {
            if (tasks.get(few - 1).need() >= GAP * tasks.get(few).need()) {
                List<Task> large = tasks.subList(0, few);
                List<Integer> indices = indices(large);
                List<Integer> rest = indices(tasks).stream()
                        .filter(index -> !indices.contains(index))
                        .toList();
                return new ArrayOutliers(
                        array,
                        indices,
                        large.get(0).need(),
                        large.stream().anyMatch(Task::killed),
                        rest,
                        tasks.get(few).need());
            }
        }
        return null;
    }

    private static List<Integer> indices(List<Task> tasks) {
        return tasks.stream().map(Task::index).distinct().sorted().toList();
    }

    private static int indexIn(String array, String id) {
        Integer index = id.startsWith(array + "_") ? Words.number(id.substring(array.length() + 1)) : null;
        return index == null ? -1 : index;
    }
}
