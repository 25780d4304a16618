package sadvise.job;

/**
 * What the options for sockets, cores and threads do to a job's tasks.
 *
 * @param custom whether it lays out tasks or reserves cores in a way that is not fully modelled
 * @param corePerTask {@code --ntasks-per-core=1}
 * @param overcommit whether all tasks of a node share the CPUs of one
 * @param defaultTasksPerNode those of a job that gives no count of tasks: one for each socket, core and thread it names
 */
public record TaskLayout(boolean custom, boolean corePerTask, boolean overcommit, int defaultTasksPerNode) {
    public static final TaskLayout DEFAULT = new TaskLayout(false, false, false, 1);
}
