package sadvise.context;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.config.SiteConfig;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.store.KeyValueTable;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.TextFile;

/** The site config as it is now. A changed file is read at the next call; an invalid one leaves the last good one in force. */
public final class SiteConfigWatcher {
    private static final String LAST_GOOD = "last good site config";
    private static final Duration STORE_WAIT = Duration.ofSeconds(2);

    private final Path file;
    private final HostServices services;
    private final KeyValueTable texts;
    private @Nullable Stamp seen;
    private @Nullable SiteConfig good;
    private List<String> problems = List.of();

    private record Stamp(
            @Nullable FileTime modified,
            long size,
            @Nullable Object inode) {}

    public SiteConfigWatcher(Path file, HostServices services) {
        this.file = file;
        this.services = services;
        this.texts = new KeyValueTable(Digest.of(file.toString()));
    }

    public synchronized SiteConfig current() {
        Stamp now = stamp();
        // A file that could not be read is tried again: fixing its permissions leaves its stamp as it was.
        if (!now.equals(seen)) {
            seen = Files.isReadable(file) || now.size < 0 ? now : null;
            reload();
        }
        return good == null ? SiteConfig.ABSENT : good;
    }

    /** When the file was last written, moved or linked into place. Unlike its modification time, that cannot be set back. */
    public Instant changedAt() {
        try {
            FileTime link = (FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS);
            FileTime target = (FileTime) Files.getAttribute(file, "unix:ctime");
            return Collections.max(List.of(link, target)).toInstant();
        } catch (IOException gone) {
            return services.clock().instant();
        }
    }

    /** What is wrong with the file as it is now. */
    public synchronized List<String> problems() {
        return problems;
    }

    private void reload() {
        try {
            Optional<String> text = TextFile.config(file);
            good = text.isEmpty() ? SiteConfig.ABSENT : SiteConfig.parse(file.toString(), text.get());
            if (!problems.isEmpty()) {
                services.log().accept(file + " is valid again");
            }
            problems = List.of();
            text.ifPresent(body ->
                    services.store().write(texts.put(LAST_GOOD, services.clock().instant(), body)));
        } catch (InputException e) {
            List<String> found = String.valueOf(e.getMessage()).lines().toList();
            good = good != null ? good : lastGood();
            if (!found.equals(problems)) {
                found.forEach(problem -> services.log()
                        .accept(problem
                                + (good == null
                                        ? " (no site config is in force)"
                                        : " (the last good site config stays in force)")));
            }
            problems = found;
        }
    }

    private @Nullable SiteConfig lastGood() {
        Optional<KeyValueTable.Value> kept = Deadline.after(STORE_WAIT)
                .await(services.store().read(texts.get(LAST_GOOD)))
                .flatMap(found -> found);
        try {
            return kept.isEmpty()
                    ? null
                    : SiteConfig.parse(file.toString(), kept.get().body());
        } catch (InputException noLongerValid) {
            return null;
        }
    }

    private Stamp stamp() {
        try {
            // Most sites have no file, and an exception at every submission is slow.
            BasicFileAttributes attributes =
                    file.toFile().exists() ? Files.readAttributes(file, BasicFileAttributes.class) : null;
            return attributes == null
                    ? new Stamp(null, -1, null)
                    : new Stamp(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey());
        } catch (IOException e) {
            return new Stamp(null, -1, null);
        }
    }
}
