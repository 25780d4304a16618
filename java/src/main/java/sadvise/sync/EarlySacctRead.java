package sadvise.sync;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sadvise.system.Deadline;

/**
 * A read of accounting that a personal host begins at once, while it loads everything else. That takes as long as sacct
 * does, so the first submission waits for one of them and not for both.
 *
 * <p>How far accounting has been read is in the store, which is slow to open. So each read leaves a note of it in a
 * small file too. The note is only a guess: what was read from it counts only if the store has all that came before.
 */
public final class EarlySacctRead {
    private static final Duration OLDEST_NOTE = Duration.ofDays(30);

    /** A first submission that comes later than this needs newer accounting. */
    private static final Duration LIFE = Duration.ofSeconds(2);

    /** For a host that has no use for one. */
    public static final EarlySacctRead NONE =
            new EarlySacctRead(null, CompletableFuture.completedFuture(Optional.empty()));

    private record Read(Instant since, HistorySync.Fetched fetched) {}

    private final @Nullable Path note;
    private final CompletableFuture<Optional<Read>> read;
    private final Deadline lapses = Deadline.after(LIFE);

    private EarlySacctRead(@Nullable Path note, CompletableFuture<Optional<Read>> read) {
        this.note = note;
        this.read = read;
    }

    public static EarlySacctRead begin(Path directory, String user, HostServices services) {
        Path note = directory.resolve(
                "read-through-" + Integer.toHexString(services.source().hashCode()));
        return new EarlySacctRead(note, services.background().start("reading accounting", () -> {
            Instant since = take(note).orElse(Instant.EPOCH);
            return since.isBefore(services.clock().instant().minus(OLDEST_NOTE))
                    ? Optional.empty()
                    : Optional.of(new Read(since, services.sync().fetch(user, since, OLDEST_NOTE, () -> {})));
        }));
    }

    /** Waits for the read, and gives it if it carries on from what the store has. */
    Optional<HistorySync.Fetched> following(@Nullable Instant storedThrough) {
        return storedThrough == null || lapses.nanosLeft() == 0
                ? Optional.empty()
                : read.exceptionally(logged -> Optional.empty())
                        .join()
                        .filter(done -> !done.since.isAfter(storedThrough))
                        .map(Read::fetched);
    }

    /** Notes how far accounting has been read, for the next host. */
    void leave(Instant through) {
        try {
            if (note != null) {
                Files.writeString(note, Long.toString(through.toEpochMilli()));
            }
        } catch (IOException reportedByTheStore) {
            // The next host starts more slowly, and that is all.
        }
    }

    /** A note serves once, so that the hosts of a user who has turned advice off stop asking. */
    private static Optional<Instant> take(Path note) {
        try {
            String millis = Files.readString(note);
            Files.delete(note);
            return Optional.of(Instant.ofEpochMilli(Long.parseLong(millis)));
        } catch (IOException | NumberFormatException noNote) {
            return Optional.empty();
        }
    }
}
