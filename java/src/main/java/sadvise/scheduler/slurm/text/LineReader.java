package sadvise.scheduler.slurm.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text of bounded width, with a look ahead. */
public final class LineReader {
    private static final int MAX_LINE_CHARS = 4 << 20;
    private static final int MAX_LINES = 20_000_000;
    private static final int BUFFER = 1 << 16;
    private static final int SNIFFED_BYTES = 512;
    private static final int MAX_PEEKED_CHARS = 8 << 20;

    private static final char ESCAPE = 0x1b;
    private static final Pattern DECORATION = Pattern.compile("^\ufeff|\\e\\[[\\d;]{0,20}[mK]");

    private final Reader reader;
    private final boolean isBytes;

    private final char[] buffer = new char[BUFFER];
    private final Deque<String> ahead = new ArrayDeque<>();
    private int position;
    private int limit;
    private int number;
    private boolean afterReturn;
    private boolean unterminated;
    private boolean cutShort;

    private LineReader(Reader reader, boolean isBytes) {
        this.reader = reader;
        this.isBytes = isBytes;
    }

    public static LineReader of(String text) {
        return new LineReader(new StringReader(text), false);
    }

    /** A file as people save it: gzipped or not, in UTF-8, UTF-16 or Windows-1252, with any line ends. */
    public static LineReader saved(InputStream file) throws IOException {
        InputStream bytes = new BufferedInputStream(new Unseekable(file), BUFFER);
        String head = head(bytes);
        if (head.startsWith("\u001f\u008b")) {
            try {
                bytes = new BufferedInputStream(new GZIPInputStream(bytes, BUFFER), BUFFER);
                head = head(bytes);
            } catch (EOFException e) {
                throw new IOException("its compressed data is cut short", e);
            }
        }
        if (head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff")) {
            return new LineReader(new InputStreamReader(bytes, StandardCharsets.UTF_16), false);
        }
        if (head.startsWith("PK\u0003\u0004")) {
            throw new IOException("it is a workbook or zip archive; save it as CSV, or unpack it");
        }
        if (head.indexOf(0) >= 0) {
            throw new IOException("it is a binary file, and neither text nor gzipped text");
        }
        return new LineReader(new InputStreamReader(bytes, StandardCharsets.ISO_8859_1), true);
    }

    public @Nullable String next() throws IOException {
        String line = ahead.isEmpty() ? read() : ahead.poll();
        if (line != null && ++number > MAX_LINES) {
            throw new IOException("it has more than 20 million lines");
        }
        return line;
    }

    /** The next line, without taking it. */
    public @Nullable String peek() throws IOException {
        if (ahead.isEmpty()) {
            Optional.ofNullable(read()).ifPresent(ahead::add);
        }
        return ahead.peek();
    }

    /** Up to so many of the next lines, without taking them. */
    public List<String> peek(int count) throws IOException {
        long chars = 0;
        while (ahead.size() < count && chars < MAX_PEEKED_CHARS) {
            String line = read();
            if (line == null) {
                break;
            }
            ahead.add(line);
            chars += line.length();
        }
        return ahead.stream().limit(count).toList();
    }

    /** The number of the line last taken, from 1. */
    public int number() {
        return number;
    }

    /** Whether the line last taken ends the text without a line end, as it does in a file that was cut off. */
    boolean endedInMidLine() {
        return unterminated && ahead.isEmpty();
    }

    /** Whether compressed data ended early. The lines before that point have been given. */
    public boolean wasCutShort() {
        return cutShort;
    }

    private @Nullable String read() throws IOException {
        String start = "";
        int bits = 0;
        while (position < limit || fill()) {
            if (afterReturn && buffer[position] == '\n') {
                position++;
            }
            afterReturn = false;
            int from = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                bits |= buffer[position++];
            }
            String piece = new String(buffer, from, position - from);
            start = start.isEmpty() ? piece : start + piece;
            if (start.length() > MAX_LINE_CHARS) {
                throw new IOException(
                        "line " + (number + ahead.size() + 1) + " is longer than " + (MAX_LINE_CHARS >> 20) + " MiB");
            }
            if (position < limit) {
                afterReturn = buffer[position++] == '\r';
                return bits < 0x80 && start.indexOf(ESCAPE) < 0 ? start : decoded(start);
            }
        }
        if (start.isEmpty() || cutShort) {
            return null;
        }
        unterminated = true;
        return decoded(start);
    }

    private boolean fill() throws IOException {
        position = 0;
        try {
            limit = cutShort ? 0 : Math.max(0, reader.read(buffer));
        } catch (EOFException e) {
            cutShort = true;
            limit = 0;
        }
        return limit > 0;
    }

    private String decoded(String line) {
        String text = line;
        if (isBytes) {
            byte[] bytes = line.getBytes(StandardCharsets.ISO_8859_1);
            text = new String(bytes, UTF_8);
            if (text.indexOf('\ufffd') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
                text = new String(bytes, Charset.forName("windows-1252"));
            }
        }
        // Files joined with cat have a byte-order mark in each part, and text off a screen has colours and hard spaces.
        return DECORATION.matcher(text).replaceAll("").replace('\u00a0', ' ').replace('\u202f', ' ');
    }

    private static String head(InputStream bytes) throws IOException {
        bytes.mark(SNIFFED_BYTES);
        byte[] head = bytes.readNBytes(SNIFFED_BYTES);
        bytes.reset();
        return new String(head, StandardCharsets.ISO_8859_1);
    }

    /** A file's stream seeks to tell how much is available, which fails on a pipe. */
    private static final class Unseekable extends FilterInputStream {
        Unseekable(InputStream file) {
            super(file);
        }

        /** Never zero, since gzip would then not look for a further member. */
        @Override
        public int available() {
            return 1;
        }
    }
}
