package sadvise.scheduler.slurm.accounting;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the reading of some accounting went.
 *
 * @param rows all rows, of jobs and of steps, the skipped ones included
 * @param firstProblem the line and fault of the first skipped row, or empty
 * @param missing what the table, or any of several, has no column for
 * @param truncated whether compressed data ended early
 */
public record ReadSummary(
        long rows, long runs, long skipped, String firstProblem, Set<Missing> missing, boolean truncated) {
    public static final ReadSummary EMPTY = new ReadSummary(0, 0, 0, "", Set.of(), false);

    /** A kind of column, with the field to add to {@code sacct --format} for it. */
    public enum Missing {
        USER("User"),
        NAME("JobName"),
        STATE("State"),
        SUBMIT("Submit"),
        ELAPSED("Elapsed"),
        TIME_LIMIT("Timelimit"),
        CPUS("AllocCPUS"),
        NODES("NNodes"),
        TASKS("NTasks"),
        MEMORY_ASKED("ReqMem"),
        MEMORY_USED("MaxRSS"),
        CPU_TIME("TotalCPU");

        private final String field;

        Missing(String field) {
            this.field = field;
        }

        public String field() {
            return field;
        }
    }

    public ReadSummary {
        missing = Set.copyOf(missing);
    }

    public ReadSummary plus(ReadSummary other) {
        return new ReadSummary(
                rows + other.rows,
                runs + other.runs,
                skipped + other.skipped,
                firstProblem.isEmpty() ? other.firstProblem : firstProblem,
                Stream.concat(missing.stream(), other.missing.stream()).collect(Collectors.toSet()),
                truncated || other.truncated);
    }

    public ReadSummary cutShort(boolean wasCut) {
        return new ReadSummary(rows, runs, skipped, firstProblem, missing, wasCut);
    }

    /** What could not be read, each to follow the source's name. */
    public List<String> faults() {
        List<String> notes = new ArrayList<>();
        if (truncated) {
            notes.add("the compressed data is cut short; read the " + rows + " rows before the cut");
        }
        if (skipped > 0) {
            notes.add("skipped " + skipped + " of " + rows + " rows (" + (skipped > 1 ? "first at " : "") + firstProblem
                    + ")");
        }
        return notes;
    }

    /** The faults, and then the columns that are missing. Empty if nothing was amiss. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(faults());
        if (!missing.isEmpty()) {
            notes.add("no column for "
                    + missing.stream().sorted().map(Missing::field).collect(Collectors.joining(", "))
                    + "; what depends on " + (missing.size() > 1 ? "them" : "it") + " is unknown");
        }
        return notes;
    }
}
