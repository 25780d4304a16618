package sadvise.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.policy.JobSelector;
import sadvise.settings.SettingParsers;

/** The site's {@code [watch.jobs]} and {@code [watch.login]} tables. */
public record WatchConfig(Jobs jobs, LoginNodes login) {
    public static final WatchConfig OFF =
            TomlTableReader.parse("", "", new ArrayList<>()).read(WatchConfig::read);

    /** Whether jobs whose GPUs stay idle are cancelled. */
    public enum Cancel {
        OFF,
        DRY_RUN,
        ON
    }

    /**
     * Watching running jobs. A warning whose time or share is null is never given.
     *
     * @param nodeRequests how many requests the nodes get in a minute, all together
     * @param grace the time between the two warnings, and between the second and the cancellation
     * @param maxCancels in an hour
     */
    public record Jobs(
            boolean enabled,
            Duration interval,
            int nodeRequests,
            Path sstatSocket,
            @Nullable Duration idleGpus,
            @Nullable Duration idleNodes,
            @Nullable Duration idleInteractive,
            @Nullable Double memoryShare,
            Cancel cancel,
            Duration grace,
            int maxCancels,
            JobSelector exempt) {}

    /**
     * Watching the processes of a login node.
     *
     * @param after how long work must have been heavy
     * @param partition the one to suggest; empty for one that fits
     */
    public record LoginNodes(
            boolean enabled,
            Duration interval,
            double cores,
            Memory memory,
            Duration after,
            int minUid,
            String partition,
            Set<String> exemptUsers,
            Set<String> exemptPrograms) {}

    static WatchConfig read(TomlTableReader table) {
        return new WatchConfig(table.table("jobs", WatchConfig::jobs), table.table("login", WatchConfig::login));
    }

    private static Jobs jobs(TomlTableReader table) {
        Jobs jobs = new Jobs(
                table.get("enabled", SettingParsers::flag, false),
                table.get("interval", WatchConfig::interval, Duration.ofMinutes(1)),
                table.get("node_requests_per_minute", SettingParsers::positive, 1200),
                table.get("sstat_socket", TomlTableReader::path, Path.of("/run/sadvise-sstat.socket")),
                idleTime(table, "idle_gpus", Duration.ofHours(1)),
                idleTime(table, "idle_nodes", Duration.ofHours(2)),
                idleTime(table, "idle_interactive", Duration.ofHours(1)),
                isOff(table, "memory_share") ? null : table.get("memory_share", WatchConfig::share, 0.9),
                table.get("cancel_idle_gpus", SettingParsers.choice(Cancel.class), Cancel.OFF),
                table.get("grace", WatchConfig::positiveLength, Duration.ofMinutes(30)),
                table.get("max_cancels_per_hour", SettingParsers::positive, 20),
                LimitTables.selector(table, "exempt."));
        if (jobs.cancel != Cancel.OFF && jobs.idleGpus == null) {
            table.report("cancel_idle_gpus", "cancel_idle_gpus needs a time in idle_gpus, which is \"off\"");
        }
        return jobs;
    }

    private static LoginNodes login(TomlTableReader table) {
        return new LoginNodes(
                table.get("enabled", SettingParsers::flag, false),
                table.get("interval", WatchConfig::interval, Duration.ofSeconds(30)),
                table.get("cores", WatchConfig::cores, 4.0),
                table.get("memory", SettingParsers::memory, Memory.ofGib(16)),
                table.get("after", WatchConfig::positiveLength, Duration.ofMinutes(10)),
                table.get("min_uid", SettingParsers::count, 1000),
                table.text("partition"),
                Set.copyOf(table.words("exempt.users")),
                Set.copyOf(table.words("exempt.programs")));
    }

    private static @Nullable Duration idleTime(TomlTableReader table, String key, Duration usual) {
        return isOff(table, key) ? null : table.get(key, WatchConfig::positiveLength, usual);
    }

    private static boolean isOff(TomlTableReader table, String key) {
        return table.text(key).equals("off");
    }

    private static Duration positiveLength(String text) {
        Duration length = SettingParsers.length(text);
        if (length.isZero()) {
            throw new IllegalArgumentException("must be more than zero");
        }
        // Slurm would read minutes, and "idle_gpus = 2" must not cancel jobs sixty times sooner than was meant.
        if (text.chars().allMatch(Character::isDigit)) {
            throw new IllegalArgumentException("must have a unit, such as \"" + text + "m\" or \"" + text + "h\"");
        }
        return length;
    }

    private static Duration interval(String text) {
        if (positiveLength(text).compareTo(Duration.ofMinutes(10)) > 0) {
            throw new IllegalArgumentException("must be at most \"10m\"");
        }
        return positiveLength(text);
    }

    private static double share(String text) {
        return SettingParsers.number(text, 0.5, 1, "a number from 0.5 to 1, or \"off\"");
    }

    private static double cores(String text) {
        return SettingParsers.number(text, 0.1, 1e4, "a number of at least 0.1");
    }
}
