package sadvise.script.text;

import java.util.ArrayDeque;
import java.util.Deque;

/** Joins paths as text. Java's own paths refuse names that the locale cannot encode. */
public final class PosixPaths {
    private PosixPaths() {}

    /** The path as seen from a directory, without {@code .} and {@code ..}. */
    public static String resolve(String directory, String path) {
        String whole = path.startsWith("/") || directory.isEmpty() ? path : directory + "/" + path;
        Deque<String> parts = new ArrayDeque<>();
        for (String part : Words.split(whole, '/')) {
            if (part.equals("..") && !parts.isEmpty()) {
                parts.removeLast();
            } else if (!part.equals(".")) {
                parts.addLast(part);
            }
        }
        return (whole.startsWith("/") ? "/" : "") + String.join("/", parts);
    }
}
