package sadvise.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import sadvise.job.InputException;

/** A script on disk that may be rewritten. Bytes that are not UTF-8, as in a Latin-1 comment, come back as they were. */
public final class ScriptFile {
    /** The largest script, which is also the most that the hook reads. */
    private static final int MAX_BYTES = 1 << 20;

    /** Such a byte is held as a lone low surrogate, which no valid text decodes to. */
    private static final int ESCAPED = 0xDC00;

    private final String name;
    private final Path file;
    private final byte[] bytes;

    private ScriptFile(String name, Path file, byte[] bytes) {
        this.name = name;
        this.file = file;
        this.bytes = bytes;
    }

    /** The text of a script that is only read, with any byte order mark and CRLF left in. */
    public static String textOf(String name) throws InputException {
        try {
            return TextFile.read(Path.of(name), MAX_BYTES);
        } catch (InvalidPathException e) {
            throw invalidPath(name, e);
        }
    }

    /** The same, where a dash names standard input. */
    public static String textOf(String name, InputStream standardInput) throws InputException {
        try {
            return name.equals("-") ? TextFile.read(standardInput, "standard input", MAX_BYTES) : textOf(name);
        } catch (IOException e) {
            throw new InputException(name + ": " + TextFile.cause(e), e);
        }
    }

    /** Reads a script, or the one that a symbolic link leads to. */
    public static ScriptFile read(Path workDir, String name) throws InputException {
        try {
            Path file = workDir.resolve(name).toRealPath();
            if (!Files.isRegularFile(file)) {
                throw new InputException(
                        name + (Files.isDirectory(file) ? ": is a directory, not a file" : ": is not a regular file"));
            }
            byte[] bytes = contents(file);
            // Refuses what check refuses, in the same words.
            TextFile.read(new ByteArrayInputStream(bytes), name, MAX_BYTES);
            return new ScriptFile(name, file, bytes);
        } catch (IOException e) {
            throw new InputException(name + ": " + TextFile.cause(e), e);
        } catch (InvalidPathException e) {
            throw invalidPath(name, e);
        }
    }

    public String text() {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPED | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    /**
     * Puts a new file in the old one's place in one step, with its mode, its extended attributes and, where allowed, its owner.
     *
     * @return how many other hard links keep the old text
     */
    public int replace(String text) throws InputException {
        Path temporary = OutputFile.temporarySibling(file);
        try {
            if (!Files.isWritable(file)) {
                throw new AccessDeniedException(name);
            }
            int links = (Integer) Files.getAttribute(file, "unix:nlink");
            Files.copy(file, temporary, StandardCopyOption.COPY_ATTRIBUTES);
            Files.write(temporary, encode(text), StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
            keepGroup(temporary);
            // The copy has the mode only if it could be given the owner too.
            Files.setAttribute(temporary, "unix:mode", Files.getAttribute(file, "unix:mode"));
            if (!Arrays.equals(contents(file), bytes)) {
                throw new InputException(name + ": has changed since it was read, and is left as it is; run fix again");
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            return links - 1;
        } catch (IOException e) {
            throw new InputException(name + ": cannot be replaced, and is left as it is: " + TextFile.cause(e), e);
        } finally {
            temporary.toFile().delete();
        }
    }

    /** Under another group the same mode would admit other people, so failing to keep it fails the write. */
    private void keepGroup(Path temporary) throws IOException {
        Object group = Files.getAttribute(file, "unix:gid");
        if (!group.equals(Files.getAttribute(temporary, "unix:gid"))) {
            Files.setAttribute(temporary, "unix:gid", group);
        }
    }

    private static byte[] contents(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MAX_BYTES + 1);
        }
    }

    private static byte[] encode(String text) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            if ((point & ~0xFF) == ESCAPED) {
                out.write(point);
            } else {
                out.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        });
        return out.toByteArray();
    }

    private static InputException invalidPath(String name, InvalidPathException cause) {
        return new InputException(name + ": cannot be opened under this locale; set LANG to a UTF-8 one", cause);
    }
}
