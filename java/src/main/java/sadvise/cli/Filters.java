package sadvise.cli;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.render.Safe;
import sadvise.summary.Selection;

/** The options that pick which runs are counted. */
final class Filters {
    private static final Pattern AGO = Pattern.compile("(\\d{1,5})([hdw])");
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
            description = "Only jobs or scripts with this name. * stands for any text. May be repeated.")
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
    static ZoneId zone(Sources sources, Terminal terminal) {
        return sources.historyFiles.isEmpty() ? terminal.clock().getZone() : ZoneOffset.UTC;
    }

    Selection selection(Instant now, ZoneId zone) throws InputException {
        Instant from = since == null ? null : moment("--since", since, now, zone, 0);
        Instant to = until == null ? null : moment("--until", until, now, zone, 1);
        if (from != null && to != null && !from.isBefore(to)) {
            throw new InputException("--since " + since + " is after --until " + until);
        }
        Set<RunState> wanted = new HashSet<>();
        for (String state : states) {
            wanted.add(state(state));
        }
        return new Selection(from, to, names.stream().map(Filters::matcher).toList(), wanted, Set.copyOf(partitions));
    }

    /** The filters as they would be typed; empty when there are none. */
    String typed() {
        return Stream.of(
                        Stream.ofNullable(since).map(date -> "--since " + date),
                        Stream.ofNullable(until).map(date -> "--until " + date),
                        names.stream().map(name -> "--name " + Safe.shellWord(name)),
                        Stream.of(states)
                                .filter(list -> !list.isEmpty())
                                .map(list -> "--state " + String.join(",", list)),
                        Stream.of(partitions)
                                .filter(list -> !list.isEmpty())
                                .map(list -> "--partition " + String.join(",", list)))
                .flatMap(part -> part)
                .collect(Collectors.joining(" "));
    }

    private static Predicate<String> matcher(String pattern) {
        return Pattern.compile(
                        Stream.of(pattern.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                        Pattern.DOTALL)
                .asMatchPredicate();
    }

    private static Instant moment(String option, String text, Instant now, ZoneId zone, int daysLater)
            throws InputException {
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            return now.minus(Duration.ofHours(Long.parseLong(ago.group(1))
                    * switch (ago.group(2)) {
                        case "h" -> 1;
                        case "d" -> 24;
                        default -> 7 * 24;
                    }));
        }
        try {
            return (text.contains("T")
                            ? LocalDateTime.parse(text).atZone(zone)
                            : LocalDate.parse(text).plusDays(daysLater).atStartOfDay(zone))
                    .toInstant();
        } catch (DateTimeException e) {
            throw new InputException(
                    option
                            + " must be a date such as 2025-03-01, a time such as 2025-03-01T14:00, or an age such as 30d, not \""
                            + text + "\"",
                    e);
        }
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
