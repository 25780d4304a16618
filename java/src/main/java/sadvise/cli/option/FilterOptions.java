package sadvise.cli.option;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.analysis.history.RunFilter;
import sadvise.context.DataSources;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.settings.Glob;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.LocalTimes;

/** The options that pick which runs are counted. */
public final class FilterOptions {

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

    @Option(names = "--account", paramLabel = "NAME", split = ",", description = "Only jobs charged to these accounts.")
    List<String> accounts = new ArrayList<>();

    public RunFilter toFilter(DataSources sources) throws InputException {
        Instant now = sources.terminal().clock().instant();
        Instant from = since == null ? null : LocalTimes.since(since, now, sources.zone());
        Instant to = until == null ? null : LocalTimes.until(until, now, sources.zone());
        if (from != null && to != null && !from.isBefore(to)) {
            throw new InputException("--since " + since + " is after --until " + until);
        }
        Set<RunState> wanted = new HashSet<>();
        for (String state : states) {
            wanted.add(state(state));
        }
        return new RunFilter(
                from,
                to,
                names.stream().map(FilterOptions::matcher).toList(),
                wanted,
                Set.copyOf(partitions),
                Set.copyOf(accounts),
                typed());
    }

    /** The filters as they would be typed; empty when there are none. */
    private String typed() {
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
        if (!accounts.isEmpty()) {
            words.add("--account " + String.join(",", accounts));
        }
        return String.join(" ", words);
    }

    private static Predicate<String> matcher(String pattern) {
        return new Glob(pattern)::matches;
    }

    private static RunState state(String text) throws InputException {
        String name = text.strip().toUpperCase(Locale.ROOT).replace('-', '_');
        return Stream.of(RunState.values())
                .filter(state ->
                        state.name().equals(name) || abbreviation(state).equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException("--state must be one of "
                        + Stream.of(RunState.values())
                                .map(state -> state.name().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", "))
                        + ", not \"" + text + "\""));
    }

    /** As sacct takes it. */
    private static String abbreviation(RunState state) {
        return switch (state) {
            case OUT_OF_MEMORY -> "OOM";
            case TIMEOUT -> "TO";
            case COMPLETED -> "CD";
            case FAILED -> "F";
            case CANCELLED -> "CA";
            case RUNNING -> "R";
            case PENDING -> "PD";
            case NODE_FAIL -> "NF";
            case PREEMPTED -> "PR";
            case REQUEUED -> "RQ";
            case RESIZING -> "RS";
            case OTHER, UNKNOWN -> state.name();
        };
    }
}
