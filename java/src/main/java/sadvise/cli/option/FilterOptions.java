package sadvise.cli.option;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.analysis.history.RunFilter;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.settings.Glob;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

/** The options that pick which runs are counted. */
public final class FilterOptions {

    private static final Map<String, RunState> SHORT_STATES = Map.of(
            "OOM",
            RunState.OUT_OF_MEMORY,
            "TO",
            RunState.TIMEOUT,
            "CD",
            RunState.COMPLETED,
            "F",
            RunState.FAILED,
            "CA",
            RunState.CANCELLED,
            "R",
            RunState.RUNNING,
            "PD",
            RunState.PENDING,
            "NF",
            RunState.NODE_FAIL,
            "PR",
            RunState.PREEMPTED,
            "RQ",
            RunState.REQUEUED);

    @Option(
            names = "--since",
            paramLabel = "DATE",
            description = "Only jobs submitted from this day on: 2025-03-01, or an age such as 12h, 30d or 8w.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "DATE", description = "Only jobs submitted up to the end of this day.")
    @Nullable
    String until;

    @Option(
            names = "--name",
            paramLabel = "PATTERN",
            description =
                    "Only jobs or scripts with this name. * stands for any text, ? for one character. May be repeated.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "Only jobs in these states, such as completed,oom,timeout.")
    List<String> states = new ArrayList<>();

    @Option(names = "--partition", paramLabel = "NAME", split = ",", description = "Only jobs in these partitions.")
    List<String> partitions = new ArrayList<>();

    /** The zone that dates are typed and shown in. A saved file's times are taken as they are written. */
    public static ZoneId zone(SourceOptions sources, Terminal terminal) {
        return sources.isLive() ? terminal.clock().getZone() : ZoneOffset.UTC;
    }

    public RunFilter toFilter(Instant now, ZoneId zone) throws InputException {
        Instant from = since == null ? null : LocalTimes.since(since, now, zone);
        Instant to = until == null ? null : LocalTimes.until(until, now, zone);
        if (from != null && to != null && !from.isBefore(to)) {
            throw new InputException("--since " + since + " is after --until " + until);
        }
        Set<RunState> wanted = new HashSet<>();
        for (String state : states) {
            wanted.add(state(state));
        }
        return new RunFilter(
                from, to, names.stream().map(FilterOptions::matcher).toList(), wanted, Set.copyOf(partitions));
    }

    /** The filters as they would be typed; empty when there are none. */
    public String typed() {
        List<String> words = new ArrayList<>();
        if (since != null) {
            words.add("--since " + Escapes.shellWord(since));
        }
        if (until != null) {
            words.add("--until " + Escapes.shellWord(until));
        }
        names.forEach(name -> words.add("--name " + Escapes.shellWord(name)));
        if (!states.isEmpty()) {
            words.add("--state " + String.join(",", states));
        }
        if (!partitions.isEmpty()) {
            words.add("--partition " + String.join(",", partitions));
        }
        return String.join(" ", words);
    }

    private static Predicate<String> matcher(String pattern) {
        return new Glob(pattern)::matches;
    }

    private static RunState state(String text) throws InputException {
        String name = text.strip().toUpperCase(Locale.ROOT).replace('-', '_');
        return Stream.concat(
                        Stream.ofNullable(SHORT_STATES.get(name)),
                        Stream.of(RunState.values())
                                .filter(state -> state.name().equals(name)))
                .findFirst()
                .orElseThrow(() -> new InputException("--state must be one of "
                        + Stream.of(RunState.values())
                                .map(state -> state.name().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", "))
                        + ", not \"" + text + "\""));
    }
}
