package sadvise.job;

/**
 * The size of a file, or of the files in a directory or that match a pattern.
 *
 * @param bytes negative when no file was found
 * @param complete false when some of it was out of reach or past a limit, so that the bytes are only a lower bound
 * @param modified in epoch seconds, the last change to any of the files; 0 when there are none
 */
public record InputPathSize(String path, long bytes, boolean complete, long modified) {
    public InputPathSize(String path, long bytes, boolean complete) {
        this(path, bytes, complete, 0);
    }
}
