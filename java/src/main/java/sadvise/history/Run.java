package sadvise.history;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.ArrayRequest;
import sadvise.job.CommandSignature;
import sadvise.job.SlurmOption;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.text.Words;

/**
 * One attempt at one job or array task, with its steps folded in. Unknown text is empty.
 *
 * @param id as users know it: {@code 123}, {@code 123_4} or {@code 123+1}
 * @param rawId Slurm's JobIDRaw, or the id where that is unknown
 * @param eligible when it was free to start, after any hold, dependency or begin time; null if it never was, or is unknown
 * @param start null if it never started, or is unknown
 */
@RecordBuilder
public record Run(
        String cluster,
        String id,
        String rawId,
        String user,
        String account,
        String partition,
        String qos,
        String name,
        RunState state,
        @Nullable Instant submit,
        @Nullable Instant eligible,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Duration elapsed,
        Allocation allocation,
        Usage usage,
        CommandSignature signature)
        implements RunBuilder.With {

    /** Requeues and wrapped-around ids repeat an id, but not with the same submit time. */
    public record Key(
            String cluster, String rawId, @Nullable Instant submit) {}

    public Key key() {
        return new Key(cluster, rawId, submit);
    }

    /** The id of the array that this is a task of, or null. */
    public @Nullable String arrayId() {
        int mark = id.indexOf('_');
        return mark < 0 ? null : id.substring(0, mark);
    }

    /** The indices of those of some runs that are array tasks, in order. */
    public static List<Integer> taskIndices(Stream<Run> runs) {
        return runs.filter(run -> run.arrayId() != null)
                .map(run -> Words.number(run.id.substring(run.id.indexOf('_') + 1)))
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
    }

    /** How many tasks this stands for. Those that have not started share one row, such as {@code 7_[5-9%2]}. */
    public int tasks() {
        int open = id.indexOf('[');
        ArrayRequest array = open < 0
                ? null
                : ResolvedOptions.toRequest(List.of(
                                new SlurmOption("array", id.substring(open + 1).replace("]", ""))))
                        .array();
        return array == null ? 1 : array.tasks();
    }

    /** The id that all components of a heterogeneous job share; for any other run, its own. */
    public String wholeId() {
        int mark = id.indexOf('+');
        return mark < 0 ? id : id.substring(0, mark);
    }

    /** Whether this is a later part of a resized job, whose time Slurm has counted from the job's first start. */
    public boolean includesTimeOf(Run earlier) {
        return earlier.state == RunState.RESIZING
                && start != null
                && earlier.end != null
                && start.isBefore(earlier.end);
    }

    /** The mean number of busy CPUs, or null when unknown. */
    public @Nullable Double busyCpus() {
        Duration cpuTime = usage.cpuTime();
        return cpuTime == null || elapsed == null || elapsed.isZero()
                ? null
                : cpuTime.toMillis() / (double) elapsed.toMillis();
    }
}
