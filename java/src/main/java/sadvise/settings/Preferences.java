package sadvise.settings;

import java.util.List;
import java.util.stream.Stream;
import sadvise.rule.RuleSettings;
import sadvise.rule.Thresholds;

/** The settings in force. Later choices win, except that muted rules add up. */
public record Preferences(List<SettingValue> choices) {

    public Preferences {
        choices = List.copyOf(choices);
    }

    public Preferences then(List<SettingValue> later) {
        return later.isEmpty()
                ? this
                : new Preferences(
                        Stream.concat(choices.stream(), later.stream()).toList());
    }

    public <T> T get(Setting<T> setting) {
        return setting.reader().apply(choiceFor(setting).value());
    }

    /** The value in force, and where it came from. */
    public SettingValue choiceFor(Setting<?> setting) {
        SettingValue found = null;
        for (SettingValue choice : choices) {
            if (choice.setting().key().equals(setting.key())) {

                found = found != null && setting.equals(Setting.MUTE)
                        ? new SettingValue(
                                setting, found.value() + "," + choice.value(), found.place() + ", " + choice.place())
                        : choice;
            }
        }
        return found != null ? found : new SettingValue(setting, setting.byDefault(), "default");
    }

    public RuleSettings ruleSettings() {
        boolean usual =
                choices.stream().noneMatch(choice -> choice.setting().key().startsWith("thresholds."));
        return new RuleSettings(
                get(Setting.CAUTION),
                usual
                        ? Thresholds.DEFAULT
                        : new Thresholds(
                                get(Setting.MEM_OVER),
                                get(Setting.MEM_NEAR_LIMIT),
                                get(Setting.TIME_OVER),
                                get(Setting.CPU_IDLE),
                                get(Setting.ARRAY_SHARE),
                                get(Setting.RARE_TIER)));
    }
}
