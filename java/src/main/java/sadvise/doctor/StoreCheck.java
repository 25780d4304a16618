package sadvise.doctor;

import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import sadvise.config.StoreConfig;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.query.InboxQueries;
import sadvise.store.sql.MariaDb;

/** Whether the records can be read and written. */
final class StoreCheck {
    private static final long MIN_FREE_BYTES = 50L << 20;

    private StoreCheck() {}

    static List<CheckResult> ofUser(Doctor.StoreAccess records, Path directory) {
        return run(records, directory, failure -> directoryRemedy(directory, "you"));
    }

    static List<CheckResult> ofService(Doctor.StoreAccess records, StoreConfig store) {
        MariaDb shared = store.shared();
        List<CheckResult> found = run(
                records,
                store.directory(),
                failure -> shared == null
                        ? directoryRemedy(store.directory(), "the service's account")
                        : databaseRemedy(shared, failure));
        Path password = shared == null ? null : shared.passwordFile();
        if (password != null && ConfigCheck.anyoneMayRead(password).orElse(false)) {
            found.add(CheckResult.warning(
                    Part.STORE,
                    "everyone can read " + password,
                    "Give it to the service's account with chown, and run: chmod 600 " + password));
        }
        storeInUse(records)
                .filter(used ->
                        shared != null ? !used.equals(shared.describe()) : !used.startsWith(store.directory() + "/"))
                .ifPresent(used -> found.add(CheckResult.warning(
                        Part.STORE,
                        "the service still uses " + used + ", and the site config names "
                                + store.database().describe(),
                        shared != null && !used.startsWith("jdbc:")
                                ? "Stop the service, run \"sadvise store move\" as its account, and start it again."
                                : "Run \"systemctl restart sadvise\".")));
        return found;
    }

    private static Optional<String> storeInUse(Doctor.StoreAccess records) {
        try {
            return Optional.ofNullable(
                            records.ask(new HostQueries.StatusQuery()).status())
                    .map(HostStatus::store);
        } catch (InputException reportedByTheWrite) {
            return Optional.empty();
        }
    }

    /** The failure has crossed the service's socket, so only its text is left to go by. */
    private static String databaseRemedy(MariaDb database, String failure) {
        if (failure.contains("password_file")) {
            return "Put the password in that file, give it to the service's account with chown, and run: chmod 600 "
                    + database.passwordFile();
        }
        if (failure.contains("Unknown database")) {
            return "Run CREATE DATABASE for it in MariaDB, or correct store.url.";
        }
        return failure.contains("Access denied")
                ? "Correct store.user or what is in the password_file, or GRANT that user ALL on the database, from this node."
                : "See that MariaDB runs and answers at " + database.describe() + ".";
    }

    private static String directoryRemedy(Path directory, String owner) {
        return "Make " + directory + " a directory that " + owner + " can write to, on a disk with room.";
    }

    private static List<CheckResult> run(Doctor.StoreAccess records, Path directory, UnaryOperator<String> remedyFor) {
        List<CheckResult> found = new ArrayList<>();
        try {
            // A write that matches no entry.
            records.ask(new InboxQueries.MarkRead(Instant.EPOCH, Instant.EPOCH));
            found.add(CheckResult.ok(Part.STORE, "the store can be read and written"));
        } catch (InputException e) {
            String failure = String.valueOf(e.getMessage());
            found.add(CheckResult.failure(
                    Part.STORE,
                    e,
                    failure.contains("newer sadvise")
                            ? "Install that newer sadvise again, or move the store away to start afresh."
                            : remedyFor.apply(failure)));
        }
        File onDisk = directory.toFile();
        if (onDisk.getTotalSpace() > 0 && onDisk.getUsableSpace() < MIN_FREE_BYTES) {
            found.add(CheckResult.warning(
                    Part.STORE,
                    "the disk of " + directory + " has " + (onDisk.getUsableSpace() >> 20) + " MiB free",
                    "Make room; on a full disk no new record is kept."));
        }
        // Only its owner can list the service's directory.
        for (String name : Objects.requireNonNullElse(onDisk.list(), new String[0])) {
            if (name.matches(".*\\.corrupt-\\d+")) {
                found.add(CheckResult.warning(
                        Part.STORE,
                        "a corrupt store was set aside as " + directory.resolve(name),
                        "Check the disk. Save what you need with sqlite3's .recover, then delete that file."));
            }
        }
        return found;
    }
}
