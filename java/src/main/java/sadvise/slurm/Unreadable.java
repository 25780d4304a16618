package sadvise.slurm;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import sadvise.job.InputException;

/** Words for a file that cannot be read. */
final class Unreadable {
    private Unreadable() {}

    static InputException file(String name, IOException e) {
        String cause = e instanceof NoSuchFileException
                ? "no such file"
                : e instanceof AccessDeniedException
                        ? "permission denied"
                        : e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
        return new InputException(
                "cannot read " + name + ": " + ("Is a directory".equals(cause) ? "it is a directory" : cause), e);
    }
}
