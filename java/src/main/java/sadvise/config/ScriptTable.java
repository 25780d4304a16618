package sadvise.config;

import java.util.List;
import java.util.Map;
import sadvise.rule.script.ScriptSettings;
import sadvise.settings.SettingParsers;

/** Reads the {@code [script]} table of the site config. */
final class ScriptTable {
    private ScriptTable() {}

    static ScriptSettings read(TomlTableReader table) {
        Map<String, List<String>> threads = table.table("threads", TomlTableReader::allWords);
        List<String> launchers = table.words("launchers");
        List<String> slow = table.get(
                "slow_file_systems",
                text -> SettingParsers.words(text).stream()
                        .map(SettingParsers::absolutePath)
                        .toList(),
                List.of());
        return ScriptSettings.of(threads, launchers, slow, table.text("scratch"));
    }
}
