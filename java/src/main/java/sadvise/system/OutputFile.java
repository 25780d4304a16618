package sadvise.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import sadvise.job.InputException;

/** Writes a file whole, or leaves it as it was. */
public final class OutputFile {
    private static final int START_BYTES = 8192;

    private OutputFile() {}

    /** Whether the name is a dash, which stands for standard output. */
    public static boolean isStandardOutput(Path file) {
        return file.toString().equals("-");
    }

    /** Refuses a path that cannot be written or is one of the command's inputs, before any long work. */
    public static void check(Path file, List<Path> inputs) throws InputException {
        if (Files.isDirectory(file)) {
            throw new InputException(file + ": is a directory; name a file in it");
        }
        Path directory = file.toAbsolutePath().getParent();
        if (directory == null || !Files.isDirectory(directory)) {
            throw new InputException(file + ": there is no directory " + directory);
        }
        try {
            for (Path input : inputs) {
                if (Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                    throw new InputException(file + ": is also read as input; name another file to write");
                }
            }
        } catch (IOException e) {
            throw new InputException(file + ": " + TextFile.cause(e), e);
        }
    }

    /** As {@link #replace}, but refuses to replace anything except an empty file or earlier output of the same kind. */
    public static void write(Path file, String text) throws InputException {
        String old = startOf(file);
        if (!old.isEmpty() && !OutputKind.areSame(old, text.substring(0, Math.min(text.length(), START_BYTES)))) {
            throw new InputException(
                    file + ": exists, and is not earlier output of this kind; name another file, or remove it first");
        }
        replace(file, text);
    }

    /** Whether a file holds exactly this text. */
    public static boolean holds(Path file, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        try {
            return Files.isRegularFile(file)
                    && Files.size(file) == bytes.length
                    && Arrays.equals(Files.readAllBytes(file), bytes);
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static String startOf(Path file) throws InputException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return new String(bytes.readNBytes(START_BYTES), UTF_8);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Writes a new file, or replaces any one and keeps its permissions. A device or a pipe is only written to. */
    public static void replace(Path file, String text) throws InputException {
        try {
            boolean exists = Files.exists(file);
            if (exists && !Files.isRegularFile(file)) {
                Files.write(file, text.getBytes(UTF_8));
                return;
            }
            Path target = exists ? file.toRealPath() : file;
            if (exists && !Files.isWritable(target)) {
                throw new AccessDeniedException(file.toString());
            }
            put(target, text, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Writes a new file with the permissions of a model, if that is a file. Returns false if the name is taken. */
    public static boolean create(Path file, String text, Path model) throws InputException {
        try {
            put(file, text, model);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** A name beside a file, from which a move into its place is one step. */
    static Path temporarySibling(Path file) {
        return file.resolveSibling(".sadvise-" + UUID.randomUUID());
    }

    private static void put(Path target, String text, Path model, StandardCopyOption... move) throws IOException {
        Path temporary = temporarySibling(target);
        try {
            Files.write(temporary, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
            if (Files.isRegularFile(model)) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(model));
            }
            Files.move(temporary, target, move);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static InputException failure(Path file, IOException cause) {
        return new InputException("cannot write " + file + ": " + TextFile.cause(cause), cause);
    }
}
