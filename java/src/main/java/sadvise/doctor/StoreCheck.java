package sadvise.doctor;

import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sadvise.config.StoreConfig;
import sadvise.doctor.Diagnosis.Part;
import sadvise.job.InputException;
import sadvise.query.InboxQuestions;

/** Whether the records can be read and written. */
final class StoreCheck {
    private static final long LEAST_ROOM_BYTES = 50L << 20;

    private StoreCheck() {}

    static List<Diagnosis> ofUser(Doctor.Records records, Path folder) {
        return run(records, folder, folderCure(folder, "you"));
    }

    static List<Diagnosis> ofService(Doctor.Records records, StoreConfig store) {
        return run(
                records,
                store.directory(),
                store.isShared()
                        ? "See that MariaDB runs and has the database, that the site config's [store] names it and its user rightly, and that the service's account can read the password_file."
                        : folderCure(store.directory(), "the service's account"));
    }

    private static String folderCure(Path folder, String owner) {
        return "Make " + folder + " a folder that " + owner + " can write to, on a disk with room.";
    }

    private static List<Diagnosis> run(Doctor.Records records, Path folder, String cure) {
        List<Diagnosis> found = new ArrayList<>();
        try {
            // A write that matches no entry.
            records.ask(new InboxQuestions.MarkRead(Instant.EPOCH, Instant.EPOCH));
            found.add(Diagnosis.ok(Part.STORE, "the store can be read and written"));
        } catch (InputException e) {
            boolean tooNew = String.valueOf(e.getMessage()).contains("newer sadvise");
            found.add(Diagnosis.failure(
                    Part.STORE,
                    e,
                    tooNew ? "Install that newer sadvise again, or move the store away to start afresh." : cure));
        }
        File onDisk = folder.toFile();
        if (onDisk.getTotalSpace() > 0 && onDisk.getUsableSpace() < LEAST_ROOM_BYTES) {
            found.add(Diagnosis.warning(
                    Part.STORE,
                    "the disk of " + folder + " has " + (onDisk.getUsableSpace() >> 20) + " MiB free",
                    "Make room; on a full disk no new record is kept."));
        }
        // Only its owner can list the service's folder.
        for (String name : Objects.requireNonNullElse(onDisk.list(), new String[0])) {
            if (name.matches(".*\\.corrupt-\\d+")) {
                found.add(Diagnosis.warning(
                        Part.STORE,
                        "a corrupt store was set aside as " + folder.resolve(name),
                        "Check the disk. Save what you need with sqlite3's .recover, then delete that file."));
            }
        }
        return found;
    }
}
