package sadvise.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import sadvise.job.InputException;

/** Reads a small text file, with errors that name the cause. */
public final class TextFile {
    public static final int MAX_CONFIG_BYTES = 256 * 1024;

    private TextFile() {}

    /** The text of a config file, or empty when there is no such file. */
    public static Optional<String> config(Path file) throws InputException {
        return Files.notExists(file) ? Optional.empty() : Optional.of(read(file, MAX_CONFIG_BYTES));
    }

    /** The text of a regular file, or none where it cannot be had, for a file that is only consulted. */
    public static String orEmpty(Path file, int maxBytes) {
        try {
            return Files.isRegularFile(file) ? read(file, maxBytes) : "";
        } catch (InputException unreadable) {
            return "";
        }
    }

    public static String read(Path file, int maxBytes) throws InputException {
        if (Files.isDirectory(file)) {
            throw new InputException(file + ": is a directory, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString(), maxBytes);
        } catch (IOException e) {
            throw new InputException(file + ": " + cause(e), e);
        }
    }

    static String read(InputStream in, String name, int maxBytes) throws IOException, InputException {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw new InputException(name + ": is larger than the limit of "
                    + (maxBytes >= 1 << 20 ? (maxBytes >> 20) + " MiB" : (maxBytes >> 10) + " KiB"));
        }
        if (isUtf16(bytes)) {
            throw new InputException(name + ": is saved as UTF-16; save it as UTF-8");
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf(0) >= 0) {
            throw new InputException(name + ": is a binary file, not text");
        }
        return text;
    }

    /** Why a file operation failed, without the path. */
    public static String cause(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        return failure instanceof FileSystemException known && known.getReason() != null
                ? known.getReason()
                : String.valueOf(failure.getMessage());
    }

    /** Why {@link #read} or {@link #config} refused a file, without the path. */
    public static String cause(Path file, InputException refusal) {
        return String.valueOf(refusal.getMessage()).replace(file + ": ", "");
    }

    /** Whether it starts with the bytes FE FF or FF FE, the mark of UTF-16 in either order. */
    private static boolean isUtf16(byte[] bytes) {
        return bytes.length > 1 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
    }
}
