package sadvise.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A valid value that someone gave a setting, and where they gave it. */
public record Choice(Setting<?> setting, String value, String place) {
    static List<Choice> allIn(Table table) {
        List<Choice> choices = new ArrayList<>();
        for (Setting<?> setting : Setting.ALL) {
            Choice choice = table.get(setting.key(), text -> checked(setting, text, table.place(setting.key())));
            if (choice != null) {
                choices.add(choice);
            }
        }
        return List.copyOf(choices);
    }

    /** Throws {@link IllegalArgumentException} with the cause when the setting does not take the value. */
    static Choice checked(Setting<?> setting, String value, String place) {
        Objects.requireNonNull(setting.reader().apply(value));
        return new Choice(setting, value, place);
    }
}
