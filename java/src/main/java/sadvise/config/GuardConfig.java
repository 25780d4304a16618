package sadvise.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.settings.SettingParsers;

/**
 * The site's {@code [guard]} table.
 *
 * @param lead how long before a cut time limit the earlier one is restored
 * @param maxTime the longest limit that is ever restored; null for none of the guard's own
 * @param maxRescues how many of a user's jobs may outrun a cut within {@code rescuesWithin}
 */
public record GuardConfig(
        boolean time,
        boolean memory,
        Duration lead,
        @Nullable Duration maxTime,
        int maxRescues,
        Duration rescuesWithin) {
    public static final GuardConfig OFF =
            new GuardConfig(false, false, Duration.ofMinutes(5), null, 10, Duration.ofDays(7));

    static GuardConfig read(TomlTableReader table) {
        return new GuardConfig(
                table.get("time", SettingParsers::flag, OFF.time),
                table.get("memory", SettingParsers::flag, OFF.memory),
                table.get("lead", SettingParsers::length, OFF.lead),
                table.get("max_time", SettingParsers::length),
                table.get("max_rescues", SettingParsers::positive, OFF.maxRescues),
                table.get("rescues_within", SettingParsers::days, OFF.rescuesWithin));
    }

    public boolean isOn() {
        return time || memory;
    }
}
