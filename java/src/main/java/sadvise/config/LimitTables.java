package sadvise.config;

import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.policy.Action;
import sadvise.policy.Audience;
import sadvise.policy.Bound;
import sadvise.policy.Limit;
import sadvise.policy.Measure;
import sadvise.policy.Policy;

/** Reads the {@code [[limit]]} tables of the site config. */
final class LimitTables {
    private static final Duration WEEK = Duration.ofDays(7);

    private LimitTables() {}

    static Policy read(Table site) {
        Set<String> names = new HashSet<>();
        return new Policy(site.tables("limit", table -> limit(table, names)), ZoneId.systemDefault());
    }

    private static Limit limit(Table table, Set<String> names) {
        String name = table.require("name", LimitTables::name, "");
        if (!name.isEmpty() && !names.add(name)) {
            table.report("name", "another limit is named \"" + name + "\"");
        }
        List<Bound> bounds = bounds(table);
        // A max_ key that is misspelt or has a bad value is reported for that.
        if (bounds.isEmpty() && !table.hasKeyStarting("max_")) {
            table.report("name", "limit \"" + name + "\" bounds nothing; give it a max_ key or rules");
        }
        Action action = table.get("action", Values.choice(Action.class), Action.WARN);
        LocalDate from = table.get("from", Values::date);
        LocalDate until = table.get("until", Values::date);
        if (from != null && until != null && until.isBefore(from)) {
            table.report("until", "until is before from");
        }
        return new Limit(
                name,
                audience(table, ""),
                audience(table, "exempt."),
                bounds,
                action,
                escalation(table, action),
                table.get("override_for", Values::length, WEEK),
                table.text("message"),
                table.text("link"),
                from,
                until);
    }

    private static String name(String text) {
        if (!text.matches("[\\w.-]{1,64}")) {
            throw new IllegalArgumentException("must be up to 64 letters, digits, dots, dashes and underscores");
        }
        return text;
    }

    private static Audience audience(Table table, String prefix) {
        return new Audience(
                Set.copyOf(table.words(prefix + "users")),
                Set.copyOf(table.words(prefix + "groups")),
                lowerCase(table.words(prefix + "accounts")),
                Set.copyOf(table.words(prefix + "partitions")),
                lowerCase(table.words(prefix + "qos")));
    }

    private static Set<String> lowerCase(List<String> words) {
        return words.stream().map(word -> word.toLowerCase(Locale.ROOT)).collect(Collectors.toUnmodifiableSet());
    }

    private static List<Bound> bounds(Table table) {
        return Stream.<@Nullable Bound>of(
                        table.get(
                                "max_mem",
                                text -> most(Measure.MEMORY, Values.memory(text).mib())),
                        table.get(
                                "max_time",
                                text -> most(Measure.TIME, Values.length(text).toMinutes())),
                        table.get("max_cpus", text -> most(Measure.CPUS, Values.count(text))),
                        table.get("max_gpus", text -> new Bound.Most(Measure.GPUS, Values.count(text))),
                        table.get("max_nodes", text -> most(Measure.NODES, Values.count(text))),
                        table.get("max_array_width", text -> most(Measure.ARRAY_WIDTH, Values.count(text))),
                        table.get("max_mem_ratio", text -> new Bound.Ratio(Measure.MEMORY, Values.ratio(text))),
                        table.get("max_time_ratio", text -> new Bound.Ratio(Measure.TIME, Values.ratio(text))),
                        table.get("max_cpu_ratio", text -> new Bound.Ratio(Measure.CPUS, Values.ratio(text))),
                        table.get("rules", text -> new Bound.Findings(Values.rules(text))))
                .filter(Objects::nonNull)
                .toList();
    }

    /** To Slurm, zero memory or time means all there is, so a cap to zero would do the opposite of what was meant. */
    private static Bound most(Measure measure, long amount) {
        if (amount == 0) {
            throw new IllegalArgumentException("must be above zero");
        }
        return new Bound.Most(measure, amount);
    }

    private static Limit.@Nullable Escalation escalation(Table table, Action action) {
        Integer after = table.get("escalate.after", Values::positive);
        Action to = table.get("escalate.to", Values.choice(Action.class));
        Duration within = table.get("escalate.within", Values::length);
        if (after == null && to == null && within == null) {
            return null;
        }
        if (after == null || to == null || to == Action.WARN || action != Action.WARN) {
            table.report(
                    "escalate",
                    "escalate needs after = a count and to = cap, justify or refuse, on a limit whose action is warn");
            return null;
        }
        return new Limit.Escalation(after, within == null ? WEEK : within, to);
    }
}
