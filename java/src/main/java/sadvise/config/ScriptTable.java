package sadvise.config;

import java.util.List;
import java.util.Map;
import sadvise.rule.script.ScriptSettings;

/** Reads the {@code [script]} table of the site config. */
final class ScriptTable {
    private ScriptTable() {}

    static ScriptSettings read(Table table) {
        Map<String, List<String>> threads = table.table("threads", Table::allWords);
        List<String> launchers = table.words("launchers");
        List<String> slow = table.get(
                "slow_file_systems",
                text -> Values.words(text).stream()
                        .map(path -> Values.absolutePath(path).toString())
                        .toList(),
                List.of());
        String scratch = table.text("scratch");
        return threads.isEmpty() && launchers.isEmpty() && slow.isEmpty()
                ? ScriptSettings.DEFAULT
                : ScriptSettings.of(threads, launchers, slow, scratch);
    }
}
