package sadvise.system;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.InputPathSize;

/** Sizes a job's inputs for the command line, in the same way and within the same limits as the shim's input_size.c. */
public final class InputSizer {
    private static final int MAX_ENTRIES = 2000;
    private static final int MAX_DEPTH = 8;
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Starting a thread for each of many scripts would take longer than sizing their inputs. */
    private static final Executor THREADS = Executors.newCachedThreadPool(DaemonThreads.named("input-sizer"));

    private int entriesLeft = MAX_ENTRIES;
    private long bytes;
    private long modified;
    private boolean complete;

    private InputSizer() {}

    /** Sizes absolute paths, in which {@code *} matches any part of one name. So does {@code ?}, but only the largest match counts. */
    public static List<InputPathSize> sizesOf(List<String> patterns) {
        if (patterns.isEmpty()) {
            return List.of();
        }
        InputSizer sizer = new InputSizer();
        // In another thread, so that a hung mount does not hold the command.
        return Deadline.after(TIMEOUT)
                .await(CompletableFuture.supplyAsync(
                        () -> patterns.stream().map(sizer::measure).toList(), THREADS))
                .orElseGet(() -> patterns.stream()
                        .map(pattern -> new InputPathSize(pattern, -1, false))
                        .toList());
    }

    private InputPathSize measure(String pattern) {
        bytes = -1;
        modified = 0;
        complete = true;
        visit(Path.of("/"), pattern, 0);
        return new InputPathSize(pattern, bytes, complete, modified);
    }

    /** Adds what the path so far, followed by the rest of the pattern, names. */
    private void visit(Path start, String rest, int depth) {
        int star = rest.replace('?', '*').indexOf('*');
        int literal = star < 0 ? rest.length() : rest.lastIndexOf('/', star) + 1;
        try {
            Path path = start.resolve(rest.substring(0, literal));
            if (star >= 0) {
                visitEntries(path, rest.substring(literal), depth);
                return;
            }
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            if (file.isRegularFile()) {
                bytes = Math.max(0, bytes) + file.size();
                modified =
                        Math.max(modified, file.lastModifiedTime().toInstant().getEpochSecond());
            } else if (file.isDirectory()) {
                visitEntries(path, "*", depth);
            }
        } catch (AccessDeniedException | DirectoryIteratorException | InvalidPathException e) {
            complete = false;
        } catch (NoSuchFileException | NotDirectoryException e) {
            // Most words that may name an input name nothing.
        } catch (IOException e) {
            // Java has no exception of its own for a path that leads through a file.
            Path parent = start.resolve(rest.substring(0, literal)).getParent();
            complete &= parent == null || !Files.isDirectory(parent);
        }
    }

    private void visitEntries(Path directory, String pattern, int depth) throws IOException {
        if (depth == MAX_DEPTH) {
            complete = false;
            return;
        }
        String[] parts = pattern.split("/", 2);
        Pattern wanted = Pattern.compile(
                Stream.of(parts[0].split("[*?]+", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                Pattern.DOTALL);
        long before = bytes;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (!name.startsWith(".")
                        && --entriesLeft >= 0
                        && wanted.matcher(name).matches()) {
                    long most = bytes;
                    bytes = parts[0].contains("?") ? before : bytes;
                    visit(entry, parts.length > 1 ? parts[1] : "", depth + 1);
                    bytes = Math.max(bytes, most);
                }
                if (entriesLeft < 0) {
                    complete = false;
                    return;
                }
            }
        }
    }
}
