package sadvise.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;

/** What a file's mode allows. */
final class FilePermissions {
    private FilePermissions() {}

    /** Empty when the file is missing or out of the caller's reach. */
    static Optional<Boolean> anyoneMayRead(Path file) {
        try {
            return Optional.of(Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ));
        } catch (IOException unseen) {
            return Optional.empty();
        }
    }
}
