package sadvise.config;

import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitAction;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitMeasure;
import sadvise.policy.Policy;
import sadvise.policy.SubmitKind;
import sadvise.policy.UnusedHours;
import sadvise.settings.SettingParsers;

/** Reads the {@code [[limit]]} tables of the site config. */
final class LimitTables {
    private static final Duration WEEK = Duration.ofDays(7);

    private LimitTables() {}

    static Policy read(TomlTableReader site) {
        Set<String> names = new HashSet<>();
        return new Policy(site.tables("limit", table -> limit(table, names)), ZoneId.systemDefault());
    }

    private static Limit limit(TomlTableReader table, Set<String> names) {
        String name = table.require("name", LimitTables::name, "");
        if (!name.isEmpty() && !names.add(name)) {
            table.report("name", "another limit is named \"" + name + "\"");
        }
        List<LimitCondition> conditions = conditions(table);
        // A max_ key that is misspelt or has a bad value is reported for that.
        if (conditions.isEmpty() && !table.hasKeyStarting("max_") && !table.hasKeyStarting("min_")) {
            table.report("name", "limit \"" + name + "\" bounds nothing; give it a max_ key or rules");
        }
        LimitAction action = table.get("action", SettingParsers.choice(LimitAction.class), LimitAction.WARN);
        LocalDate from = table.get("from", SettingParsers::date);
        LocalDate until = table.get("until", SettingParsers::date);
        if (from != null && until != null && until.isBefore(from)) {
            table.report("until", "until is before from");
        }
        for (String key : List.of("users", "groups", "accounts", "partitions", "qos")) {
            if ("".equals(table.get(key, text -> text))) {
                table.report(key, key + " is empty; name some, or leave it out for a limit that covers all");
            }
        }
        return new Limit(
                name,
                selector(table, ""),
                selector(table, "exempt."),
                table.get("interactive", text -> SettingParsers.flag(text) ? SubmitKind.INTERACTIVE : SubmitKind.BATCH),
                conditions,
                action,
                escalation(table, action),
                table.get("override_for", SettingParsers::length, WEEK),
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

    static JobSelector selector(TomlTableReader table, String prefix) {
        return new JobSelector(
                Set.copyOf(table.words(prefix + "users")),
                Set.copyOf(table.words(prefix + "groups")),
                lowerCase(table.words(prefix + "accounts")),
                Set.copyOf(table.words(prefix + "partitions")),
                lowerCase(table.words(prefix + "qos")));
    }

    private static Set<String> lowerCase(List<String> words) {
        return words.stream().map(word -> word.toLowerCase(Locale.ROOT)).collect(Collectors.toUnmodifiableSet());
    }

    private static List<LimitCondition> conditions(TomlTableReader table) {
        List<@Nullable LimitCondition> read = new ArrayList<>();
        for (LimitMeasure measure : LimitMeasure.values()) {
            read.add(table.get(
                    "max_" + measure.key(), text -> new LimitCondition.Maximum(measure, measure.parse(text))));
        }
        read.add(table.get("min_gpus", text -> new LimitCondition.MinGpus(SettingParsers.positive(text))));
        read.add(ratio(table, "max_mem_ratio", LimitMeasure.MEMORY));
        read.add(ratio(table, "max_time_ratio", LimitMeasure.TIME));
        read.add(ratio(table, "max_cpu_ratio", LimitMeasure.CPUS));
        Duration within = table.get("unused_within", SettingParsers::days);
        if (within != null && !table.hasKeyStarting("max_unused_")) {
            table.report("unused_within", "unused_within needs a key such as " + UnusedHours.CPU.key());
        }
        for (UnusedHours hours : UnusedHours.values()) {
            read.add(table.get(
                    hours.key(),
                    text -> new LimitCondition.MaxUnused(hours, hours(text), within == null ? WEEK : within)));
        }
        read.add(table.get("rules", text -> new LimitCondition.NoFindings(SettingParsers.rules(text))));
        return read.stream().filter(Objects::nonNull).toList();
    }

    private static double hours(String text) {
        if (!text.matches("\\d{1,9}(\\.\\d+)?")) {
            throw new IllegalArgumentException("must be a number of hours, such as 500");
        }
        return Double.parseDouble(text);
    }

    private static @Nullable LimitCondition ratio(TomlTableReader table, String key, LimitMeasure measure) {
        return table.get(key, text -> new LimitCondition.MaxRatio(measure, SettingParsers.ratio(text)));
    }

    private static Limit.@Nullable Escalation escalation(TomlTableReader table, LimitAction action) {
        Integer after = table.get("escalate.after", SettingParsers::positive);
        LimitAction to = table.get("escalate.to", SettingParsers.choice(LimitAction.class));
        Duration within = table.get("escalate.within", SettingParsers::length);
        if (after == null && to == null && within == null) {
            return null;
        }
        if (after == null || to == null || to == LimitAction.WARN || action != LimitAction.WARN) {
            table.report(
                    "escalate",
                    "escalate needs after = a count and to = cap, justify or refuse, on a limit whose action is warn");
            return null;
        }
        return new Limit.Escalation(after, within == null ? WEEK : within, to);
    }
}
