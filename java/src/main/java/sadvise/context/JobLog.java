package sadvise.context;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import sadvise.history.Run;
import sadvise.scheduler.slurm.accounting.ReadSummary;

/**
 * Past runs, as they were read from files or from accounting.
 *
 * @param summaries how the reading went, by the name of each source
 */
public record JobLog(List<Run> runs, Map<String, ReadSummary> summaries) {
    /** What could not be read. */
    public List<String> faults() {
        return bySource(ReadSummary::faults);
    }

    /** The faults, and the columns that are missing. */
    public List<String> notes() {
        return bySource(ReadSummary::notes);
    }

    private List<String> bySource(Function<ReadSummary, List<String>> lines) {
        return summaries.entrySet().stream()
                .flatMap(source -> lines.apply(source.getValue()).stream().map(line -> source.getKey() + ": " + line))
                .toList();
    }
}
