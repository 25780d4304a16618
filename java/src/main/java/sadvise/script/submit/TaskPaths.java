package sadvise.script.submit;

import java.util.List;
import java.util.stream.Stream;
import sadvise.script.text.Words;

/** Paths that hold the index of an array's task. Each task reads its own, so the largest counts and not their sum. */
final class TaskPaths {
    /** Stands for the index in a path. */
    static final String INDEX = "\ufffe";

    private TaskPaths() {}

    /**
     * What to size for a path.
     *
     * @param tasks empty when they are unknown or too many, and the largest file of any task then stands in
     */
    static Stream<String> expand(String path, List<Integer> tasks) {
        if (!path.contains(INDEX) || tasks.isEmpty()) {
            return Stream.of(path.replace(INDEX, "?"));
        }
        return tasks.stream().map(task -> path.replace(INDEX, task.toString()));
    }

    /** Whether a task has several files in one directory, which the largest one would understate. */
    static boolean hasSeveralFiles(String path) {
        return Words.split(path, '/').stream().anyMatch(name -> name.contains(INDEX) && name.contains("*"));
    }

    /** The pattern that matches the paths of all tasks. */
    static String ofAllTasks(String path) {
        return path.replace(INDEX, "*");
    }
}
