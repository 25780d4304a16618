package sadvise.settings;

import java.util.Objects;

/** A valid value that someone gave a setting, and where they gave it. */
public record SettingValue(Setting<?> setting, String value, String place) {

    /** Throws {@link IllegalArgumentException} with the cause when the setting does not take the value. */
    public static SettingValue checked(Setting<?> setting, String value, String place) {
        Objects.requireNonNull(setting.reader().apply(value));
        return new SettingValue(setting, value, place);
    }
}
