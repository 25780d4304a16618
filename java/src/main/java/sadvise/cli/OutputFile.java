package sadvise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.stream.Stream;
import sadvise.file.TextFile;
import sadvise.job.InputException;

/** Writes a file whole, or leaves it as it was. */
final class OutputFile {
    private OutputFile() {}

    /** Refuses a path that cannot be written or is one of the command's inputs, before any long work. */
    static void check(Path file, Sources sources) throws InputException {
        if (Files.isDirectory(file)) {
            throw new InputException(file + ": is a folder; name a file in it");
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new InputException(file + ": there is no folder " + folder);
        }
        try {
            for (Path input : Stream.concat(sources.historyFiles.stream(), sources.clusterFiles.stream())
                    .toList()) {
                if (Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                    throw new InputException(file + ": is also read as input; name another file to write");
                }
            }
        } catch (IOException e) {
            throw new InputException(file + ": " + TextFile.cause(e), e);
        }
    }

    static void write(Path file, String text) throws InputException {
        byte[] bytes = text.getBytes(UTF_8);
        try {
            boolean exists = Files.exists(file);
            if (exists && !Files.isRegularFile(file)) {
                Files.write(file, bytes);
                return;
            }
            Path target = exists ? file.toRealPath() : file;
            if (exists && !Files.isWritable(target)) {
                throw new AccessDeniedException(file.toString());
            }
            Path draft = target.resolveSibling(".sadvise-" + UUID.randomUUID());
            try {
                Files.write(draft, bytes, StandardOpenOption.CREATE_NEW);
                if (exists) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new InputException("cannot write " + file + ": " + TextFile.cause(e), e);
        }
    }
}
