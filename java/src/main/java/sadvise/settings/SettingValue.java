package sadvise.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sadvise.config.TomlTableReader;

/** A valid value that someone gave a setting, and where they gave it. */
public record SettingValue(Setting<?> setting, String value, String place) {
    public static List<SettingValue> allIn(TomlTableReader table) {
        List<SettingValue> choices = new ArrayList<>();
        for (Setting<?> setting : Setting.ALL) {
            SettingValue choice = table.get(setting.key(), text -> checked(setting, text, table.place(setting.key())));
            if (choice != null) {
                choices.add(choice);
            }
        }
        return List.copyOf(choices);
    }

    /** Throws {@link IllegalArgumentException} with the cause when the setting does not take the value. */
    static SettingValue checked(Setting<?> setting, String value, String place) {
        Objects.requireNonNull(setting.reader().apply(value));
        return new SettingValue(setting, value, place);
    }
}
