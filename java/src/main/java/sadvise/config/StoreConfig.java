package sadvise.config;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where the site's service keeps its records.
 *
 * @param directory the folder of its SQLite file
 * @param retention how long runs, submissions and audit entries are kept
 */
public record StoreConfig(Path directory, Duration retention) {
    static final StoreConfig USUAL = new StoreConfig(Path.of("/var/lib/sadvise"), Duration.ofDays(365));

    static StoreConfig read(Table table) {
        return new StoreConfig(
                table.get("directory", Values::absolutePath, USUAL.directory),
                table.get("retention", Values::length, USUAL.retention));
    }
}
