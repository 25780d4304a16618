package sadvise.settings;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import sadvise.job.Caution;
import sadvise.rule.Thresholds;

/**
 * One thing that a user can set. This one declaration serves the config file, the site's defaults, {@code SADVISE_*}
 * variables, {@code # sadvise:} comments and {@code sadvise config}.
 */
public record Setting<T>(String key, String byDefault, Function<String, T> reader) {
    /** What sadvise does at a submission. */
    public enum Mode {
        OFF,
        WARN,
        ASK,
        APPLY
    }

    /** When advice goes to stderr rather than the inbox. */
    public enum Output {
        TERMINAL,
        ALWAYS
    }

    /** Whether a loop of like submissions repeats its advice. */
    public enum Repeat {
        ONCE,
        ALWAYS
    }

    /** What may be changed on a job. */
    public enum Resource {
        MEMORY,
        TIME,
        CPUS
    }

    /** The values of the retired key {@code apply.time}. */
    public enum TimeChange {
        FIXED,
        FLEXIBLE
    }

    public static final Setting<Mode> MODE = new Setting<>("mode", "warn", SettingParsers.choice(Mode.class));
    public static final Setting<Output> OUTPUT =
            new Setting<>("output", "terminal", SettingParsers.choice(Output.class));
    public static final Setting<Repeat> REPEAT = new Setting<>("repeat", "once", SettingParsers.choice(Repeat.class));
    public static final Setting<Caution> CAUTION =
            new Setting<>("caution", "normal", SettingParsers.choice(Caution.class));
    public static final Setting<Set<String>> MUTE = new Setting<>("mute", "", SettingParsers::rules);
    public static final Setting<List<Resource>> APPLY_RESOURCES = new Setting<>(
            "apply.resources",
            "memory,time",
            text -> SettingParsers.words(text).stream()
                    .map(SettingParsers.choice(Resource.class))
                    .toList());

    /**
     * Retired, but still read: an unknown key would void a site's config, and whoever chose {@code flexible} never
     * agreed to a lower limit. Their time is not cut.
     */
    public static final Setting<TimeChange> APPLY_TIME =
            new Setting<>("apply.time", "fixed", SettingParsers.choice(TimeChange.class));

    public static final Setting<Boolean> APPLY_WORKFLOWS =
            new Setting<>("apply.workflows", "false", SettingParsers::flag);
    public static final Setting<Boolean> PLANNED_TIME = new Setting<>("planned_time", "false", SettingParsers::flag);
    public static final Setting<Boolean> GUARD_MEMORY = new Setting<>("guard.memory", "true", SettingParsers::flag);
    public static final Setting<LsfUnit> LSF_MEM_UNIT =
            new Setting<>("lsf.mem_unit", "mb", SettingParsers.choice(LsfUnit.class));
    public static final Setting<Boolean> LSF_MEM_PER_SLOT =
            new Setting<>("lsf.mem_per_slot", "false", SettingParsers::flag);
    static final Setting<Double> MEM_OVER = threshold("mem_over", Thresholds.DEFAULT.memOver());
    static final Setting<Double> MEM_NEAR_LIMIT = threshold("mem_near_limit", Thresholds.DEFAULT.memNearLimit());
    static final Setting<Double> TIME_OVER = threshold("time_over", Thresholds.DEFAULT.timeOver());
    static final Setting<Double> CPU_IDLE = threshold("cpu_idle", Thresholds.DEFAULT.cpuIdle());
    static final Setting<Double> ARRAY_SHARE = threshold("array_share", Thresholds.DEFAULT.arrayShare());
    static final Setting<Double> RARE_TIER = threshold("rare_tier", Thresholds.DEFAULT.rareTier());

    public static final List<Setting<?>> ALL = List.of(
            MODE,
            OUTPUT,
            REPEAT,
            CAUTION,
            MUTE,
            PLANNED_TIME,
            APPLY_RESOURCES,
            APPLY_TIME,
            APPLY_WORKFLOWS,
            GUARD_MEMORY,
            LSF_MEM_UNIT,
            LSF_MEM_PER_SLOT,
            MEM_OVER,
            MEM_NEAR_LIMIT,
            TIME_OVER,
            CPU_IDLE,
            ARRAY_SHARE,
            RARE_TIER);

    /** The variable that sets it for one job, such as {@code SADVISE_APPLY_RESOURCES}. */
    public String variable() {
        return "SADVISE_" + key.toUpperCase(Locale.ROOT).replace('.', '_');
    }

    private static Setting<Double> threshold(String name, double byDefault) {
        return new Setting<>("thresholds." + name, Double.toString(byDefault), SettingParsers::share);
    }
}
