package sadvise.config;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import sadvise.job.Memory;
import sadvise.settings.SettingParsers;

/** Reads the {@code [gpu_memory]} table of the site config: the size of each GPU type, by its name in lower case. */
final class GpuMemoryTable {
    private GpuMemoryTable() {}

    static Map<String, Memory> read(TomlTableReader table) {
        Map<String, Memory> sizes = new HashMap<>();
        table.allWords().forEach((type, words) -> {
            try {
                sizes.put(type.toLowerCase(Locale.ROOT), SettingParsers.memory(String.join(",", words)));
            } catch (IllegalArgumentException e) {
                table.report(type, type + " " + e.getMessage());
            }
        });
        return Map.copyOf(sizes);
    }
}
