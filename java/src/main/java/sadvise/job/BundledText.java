package sadvise.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Reads the text files that are packed into the jar. */
public final class BundledText {
    private BundledText() {}

    public static String read(String path) {
        try (InputStream in = Objects.requireNonNull(BundledText.class.getResourceAsStream(path), path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
